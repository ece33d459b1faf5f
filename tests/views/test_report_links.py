from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.views.report.facets import lexicons, word_lists
from ccglab_bridge.views.report.links import table_links
from tests.small_run import write_run


def test_a_cell_is_linked_only_if_its_words_add_up_to_it(tmp_path):
    run = Saved(write_run(tmp_path))
    rows = [
        ["Category mismatch", 3, 3, 2],
        ["Accuracy %", 20.0, 20.0, 21.0],
        ["Training: with 2 suffixes", 2, 2, 3],
        ["Dropped: not in the corpus", 1, 1, 2],
        ["Suffix entries", 16, 16, 17],
    ]
    links = table_links(Table(["", "Ours", "Thesis", "Other"], rows), word_lists(run), lexicons(run))
    assert [(ours.source, *ours.facets) for _, ours, _, _ in links] == [
        ("test words", "category mismatch"),
        ("test words", "right"),
        ("training words", "2 suffixes"),
        ("dropped rows", "not in the corpus"),
        ("trained", "affixes"),
    ]
    assert {link for row in links for link in row[2:]} == {None}
