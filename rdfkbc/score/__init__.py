"""From the evidence to a calibrated probability for each statement, and on to the reasoner's candidates."""
