"""No document is lost to a namesake, doubled by a spelling or a move, or left behind without a word."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.pretrained.vector_cache import VectorCache, keeping_only_used

ADA, BRAM, CLEO = "Ada Quill was born in Tarn.", "Bram Oakes was born in Leeds.", "Cleo Marsh was born in York."


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(kb):
    rows = kb.query("SELECT ?id ?text { GRAPH ?g { ?g kbc:id ?id ; kbc:text ?text } }")
    return {row["id"].value: row["text"].value for row in rows}


def table(*cells):
    return "id,text\n" + "".join(f"{number},{text}\n" for number, text in enumerate(cells, 1))


def pubmed(*records):
    return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


def article(pmid, title, version=1, more=""):
    citation = f'<PMID Version="{version}">{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article>{more}'
    return f"<PubmedArticle><MedlineCitation>{citation}</MedlineCitation></PubmedArticle>"


def test_another_file_with_the_same_ids_takes_replace(kb, write):
    kb.extract(write("january.csv", table(ADA, CLEO)))
    with pytest.raises(KbcError, match=r"february.csv: .* ids 1, from .*january.csv.*--replace"):
        kb.extract(write("february.csv", table(BRAM, CLEO)))
    assert texts(kb) == {"1": ADA, "2": CLEO}
    kb.extract("february.csv", replace=True)
    kb.extract(write("february.csv", table(CLEO, ADA)))
    assert texts(kb) == {"1": CLEO, "2": ADA}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_namesake_from_another_folder_takes_replace(kb, write, monkeypatch, is_deleted):
    monkeypatch.chdir((first := write("a/note.txt", ADA)).parent)
    kb.extract("note.txt")
    if is_deleted:
        first.unlink()
    monkeypatch.chdir(write("b/note.txt", BRAM).parent)
    with pytest.raises(KbcError, match="--replace"):
        kb.extract("note.txt")


def test_all_spellings_of_a_path_are_one_document(kb, write, tmp_path):
    write("docs/a.txt", ADA), write("docs/b.csv", f"text\n{CLEO}"), (tmp_path / "link").symlink_to("docs")
    kb.extract("./docs", "docs/")
    write("docs/a.txt", BRAM)
    kb.extract(tmp_path / "docs", "link/a.txt", "docs/../docs/b.csv")
    assert texts(kb) == {"docs/a.txt": BRAM, "docs/b.csv#1": CLEO}
    assert kb.remove(tmp_path / "docs/a.txt").counts["documents"] == 1
    assert kb.remove("./link/").counts["documents"] == 0


def test_what_has_left_a_folder_is_named_and_sync_retracts_it(kb, write):
    write("docs/rows.csv", table(ADA, CLEO)), write("docs/broken.txt", ADA), write("docs2/c.txt", CLEO)
    gone = write("docs/sub/b.txt", BRAM)
    kb.extract("docs", "docs2")
    shutil.rmtree(gone.parent)
    assert kb.status().missing == ["docs/sub/b.txt"]
    write("docs/rows.csv", table(ADA)), write("docs/broken.txt", b"\0\1\2"), Path("docs2/c.txt").unlink()
    assert "2, docs/sub/b.txt. --sync" in str(*kb.extract("docs").remarks)
    assert kb.status().missing == ["2", "docs/sub/b.txt", "docs2/c.txt"]
    kb.extract("./docs/", sync=True)
    assert set(texts(kb)) == {"1", "docs/broken.txt", "docs2/c.txt"}
    assert kb.extract("docs2", sync=True).counts["documents"] == 2
    assert not kb.status().missing


def test_sync_spares_an_id_that_only_looks_like_a_path(kb, write, monkeypatch):
    kb.extract([{"id": "https://a.example/b.html", "text": ADA}])
    monkeypatch.chdir(write("docs/a.txt", BRAM).parent)
    assert kb.extract(".", sync=True).counts["documents"] == 2


def test_a_sample_drops_nothing(kb, write):
    write("docs/rows.csv", table(ADA, BRAM, CLEO))
    kb.extract("docs")
    assert not kb.extract("docs", sample=1).remarks and not kb.status().missing


@pytest.mark.parametrize("store", ["moved/kb", "elsewhere/kb"])
def test_moving_doubles_nothing(write, tmp_path, monkeypatch, store):
    write("project/docs/a.txt", ADA), write("project/docs/b.txt", CLEO), write("project/seed.ttl", ":a :in :tarn .")
    monkeypatch.chdir("project")
    KnowledgeBase("kb").load("seed.ttl"), KnowledgeBase("kb").extract("docs")
    monkeypatch.chdir((tmp_path / "project").rename(tmp_path / "moved"))
    (tmp_path / store).parent.mkdir(exist_ok=True)
    kb = KnowledgeBase(Path("kb").rename(tmp_path / store))
    assert not kb.status().missing
    write("moved/docs/a.txt", BRAM), write("moved/seed.ttl", ":a :in :york ."), Path("docs/b.txt").unlink()
    assert len(kb.load("seed.ttl").sources) == 1
    kb.extract("docs", sync=True)
    assert texts(kb) == {"docs/a.txt": BRAM}


def test_a_loaded_file_is_known_after_a_move_by_its_content(kb, write):
    kb.load(first := write("a/seed.ttl", ":a :in :tarn, :york ."))
    first.unlink()
    assert len(kb.load(write("b/seed.ttl", ":b :in :leeds .")).sources) == 2
    sources = kb.load(write("c/seed.ttl", ":a :in :tarn, :rome .")).sources
    assert [Path(source.path).parent.name for source in sources] == ["b", "c"]


def test_a_store_without_records_knows_its_files_by_ids_and_texts(kb, write):
    write("docs/a.txt", ADA), write("docs/b.txt", ADA), write("rows.csv", table(ADA, BRAM))
    kb.extract("docs", "rows.csv")
    next(kb.store.glob("*/origins.json")).unlink()
    with pytest.raises(KbcError, match="--replace"):
        kb.extract(write("other.csv", table(CLEO)))
    write("docs/a.txt", CLEO), Path("docs/b.txt").unlink()
    kb.extract("./docs", write("rows.csv", table(ADA, CLEO)), sync=True)
    assert texts(kb) == {"docs/a.txt": CLEO, "1": ADA, "2": CLEO}


def test_pmids_are_global_and_the_latest_version_counts(kb, write):
    kb.extract(
        write("b.xml", pubmed(article(7, "Third.", 3), article(7, "First."))),
        write("c.xml", pubmed(article(7, "Second.", 2))),
    )
    assert texts(kb) == {"7": "Third.\n"}
    kb.extract(write("d.pubtator", "7|t|Fourth."))
    assert texts(kb) == {"7": "Fourth."}


NOTICE = """<CommentsCorrectionsList>
<CommentsCorrections RefType="RetractionOf"><PMID>7</PMID></CommentsCorrections></CommentsCorrectionsList>"""


@pytest.mark.parametrize(
    "record",
    [
        "<DeleteCitation><PMID>7</PMID></DeleteCitation>",
        article(7, "A claim.", more="<PublicationType>Retracted Publication</PublicationType>"),
        article(9, "Retraction: A claim.", more=NOTICE),
    ],
    ids=range(3),
)
@pytest.mark.parametrize("order", [[["a.xml"], ["b.xml"]], [["b.xml"], ["a.xml"]], [["b.xml", "a.xml"]]], ids=range(3))
def test_a_withdrawn_article_is_no_evidence_in_any_order(kb, write, record, order):
    write("a.xml", pubmed(article(7, "A claim."), article(8, "Another."))), write("b.xml", pubmed(record))
    reports = [kb.extract(files) for files in order]
    assert set(texts(kb)) == {"8"} and "PMID 7" in str(reports[-1].remarks)


def test_a_deletion_spares_a_row_of_the_same_number(kb, write):
    kb.extract(write("rows.csv", table(ADA)))
    kb.extract(write("a.xml", pubmed("<DeleteCitation><PMID>1</PMID></DeleteCitation>")))
    assert texts(kb) == {"1": ADA}


def test_redacted_text_leaves_the_disk_and_a_lasting_decision_is_named(kb, write):
    def files_with(word):
        return [path.name for path in kb.store.rglob("*") if path.is_file() and word in path.read_bytes()]

    def vectors():
        with closing(sqlite3.connect(kb.store / "cache/vectors.sqlite")) as database:
            return {key for (key,) in database.execute("SELECT key FROM vectors")}

    write("docs/a.txt", "Zyxwvu Oakes secretly smuggled pearls for Acme Bank."), write("docs/b.txt", ADA)
    kb.build("docs", load="starter", fast=True)
    before = vectors()
    assert files_with(b"Zyxwvu")
    write("docs/a.txt", "Redacted.")
    kb.build("docs")
    assert not files_with(b"Zyxwvu") and before - vectors()
    decision = kb.review.accept(("Ada Quill", "place of birth", "Tarn"))
    assert decision.id in str(kb.remove("docs/b.txt").remarks)


def test_a_vector_cache_keeps_only_what_is_used(tmp_path):
    cache = VectorCache(tmp_path / "vectors.sqlite")
    cache.put({"kept": b"kept vector", "gone": b"secret vector"})
    with keeping_only_used(tmp_path):
        assert cache.get(["kept"]) == {"kept": b"kept vector"}
    assert cache.get(["kept", "gone"]) == {"kept": b"kept vector"}
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("content", [None, b"garbage" * 100], ids=["missing", "garbage"])
@pytest.mark.parametrize("name", ["readers.lock", "index.sqlite"])
def test_the_advice_on_a_damaged_file_works(kb, write, name, content):
    kb.load(write("seed.ttl", ':a rdfs:label "Ann" ; :knows :b .'))
    kb.reason()
    (path := next(kb.store.glob(f"*/{name}"))).unlink()
    if content:
        path.write_bytes(content)
    with pytest.raises(KbcError, match=f"{name}.*`rdfkbc reason`"):
        kb.explain("ann", ":knows", ":b")
    kb.reason()
    assert kb.explain("ann", ":knows", ":b") and len(list(kb.store.glob("generation-*"))) == 1


def test_the_advice_on_a_damaged_writer_lock_works(kb, write):
    kb.load(write("seed.ttl", ":a :knows :b ."))
    (kb.store / "writer.lock").write_text(json.dumps(["garbage"] * 100))
    with pytest.raises(KbcError, match=r"writer\.lock.*Delete it"):
        kb.reason()
    (kb.store / "writer.lock").unlink()
    assert kb.reason().reasoned
