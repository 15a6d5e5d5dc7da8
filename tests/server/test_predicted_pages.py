def test_the_browser_marks_a_predicted_fact(kb, reasoned, serving):
    fact = reasoned("""[] rdf:subject :Ada ; rdf:predicate :born ; rdf:object :Tarn ; kbc:confidence 0.7 ;
                          kbc:predictedBy :oracle ; kbc:restsOn "born in <Tarn>" .""")["Ada born Tarn"]
    with serving(kb.store, "--review") as server:
        pages = [server.get("/"), server.get("/review"), server.get("/entity", iri=fact.subject)]
        pages.append(server.get("/fact", **dict(zip("spo", fact.triple, strict=True))))
    for page in pages:
        assert ">predicted</span>" in page.text and "oracle from the words “born in &lt;Tarn&gt;”" in page.text
