"""Loading the results into another triple store, by the SPARQL 1.1 Graph Store Protocol."""
