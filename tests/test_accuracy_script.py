"""`scripts.accuracy` on a made-up benchmark."""

from click.testing import CliRunner

from scripts.accuracy import main
from tests.learners.lattice.languages import roots


def test_a_refused_row_is_an_error_and_only_the_chosen_files_are_read(tmp_path):
    (folder := tmp_path / "inflection2022").mkdir()
    new, *known = roots(12)
    training = [
        f"{root}\t{root}{end}\tN;{tag}\n" for root in known for tag, end in (("SG", ""), ("PL", "lar"))
    ]
    (folder / "tur_small.train").write_text("".join(training), encoding="utf-8")
    (folder / "tur.dev").write_text(f"{new}\t{new}lar\tN;PL\n{new}\t{new}ki\tN;DU\n", encoding="utf-8")
    options = "--split dev --only inflection2022 --language turkish --size small"
    result = CliRunner().invoke(main, [str(tmp_path), *options.split()])
    assert result.stdout.split()[-3:] == ["turkish", "50.00", "1"]
