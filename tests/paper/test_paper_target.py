from omigraph.storage import read_table


def test_the_reduced_form_draws_both_papers_and_judges_their_claims(workflow):
    workflow.run({"paper": {"reduced": True}}, "paper")
    folder = workflow.results / "paper"
    for paper in ("fhclust", "gssl"):
        drawn = list((folder / paper).glob("*.png"))
        assert len(drawn) >= 8
        assert all(path.with_suffix(form).exists() for path in drawn for form in (".pdf", ".tsv"))
    claims = read_table(folder / "claims.tsv")
    assert set(claims["paper"]) == {"FH-Clust", "GSSL"}
    assert claims[["claim", "published", "measured", "data", "verdict"]].notna().all(axis=None)
