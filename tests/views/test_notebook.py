from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.formats.notation import read_words
from ccglab_bridge.formats.source import grammar_from_source

GRAMMAR = grammar_from_source('"<script>" n := N : !ev;\nler aff := N\\N : \\x.!plu x;')


def test_parses_meanings_and_derivations_draw_themselves():
    parse = Parser(GRAMMAR).parse(read_words('"<script>" ler'))
    for value in (parse, parse.meanings[0], parse.meanings[0].derivation):
        html = value._repr_html_()
        assert ">&lt;script&gt;</div>" in html
        assert ": !plu !ev" in html
        assert "<script>" not in html


def test_a_failed_parse_names_the_unknown_word():
    assert "no entry for qq" in Parser(GRAMMAR).parse(read_words("qq ler"))._repr_html_()


def test_a_grammar_shows_its_summary():
    html = GRAMMAR._repr_html_()
    assert "2 entries" in html
    assert ">\\x.!plu x</td>" in html
