import pytest
from snakemake.cli import get_argument_parser, parse_args

from vst.cli.run import options


@pytest.mark.parametrize(
    ("typed", "config", "targets", "cores"),
    [
        ("", ["limit=5"], [], "all"),
        ("demo -c 2", ["study=demo", "limit=5"], [], 2),
        (
            "data/my.yaml reports/a/index.html",
            ["study=data/my.yaml", "limit=5"],
            ["reports/a/index.html"],
            "all",
        ),
        ("reports/a/index.html", ["limit=5"], ["reports/a/index.html"], "all"),
        ("demo --config shards=2 -k", ["study=demo", "limit=5", "shards=2"], [], "all"),
        ("demo --config=shards=2", ["shards=2", "study=demo", "limit=5"], [], "all"),
        ("demo -R grade_replies -- all", ["study=demo", "limit=5"], ["all"], "all"),
    ],
)
def test_snakemake_gets_the_user_s_options_beside_ours(typed, config, targets, cores):
    parser = get_argument_parser()
    parsed = parser.parse_args(options(typed.split(), 5, ""))
    assert (parsed.config, list(parsed.targets)) == (config, targets)
    assert parsed.cores == parser.parse_args(["--cores", str(cores)]).cores


@pytest.mark.parametrize("typed", ["--profile slurm", "--profile=profiles/slurm"])
def test_our_slurm_profile_is_found_from_any_folder(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slurm").mkdir()  # of logs, say
    _, parsed = parse_args(options(["prepare", *typed.split()], None, ""))
    assert (parsed.executor, parsed.cores, list(parsed.targets)) == ("slurm", None, ["prepare"])
    assert parsed.rerun_incomplete


def test_the_user_s_own_snakefile_takes_the_place_of_ours():
    parsed = get_argument_parser().parse_args(options(["--snakefile", "Snakefile"], None, ""))
    assert str(parsed.snakefile) == "Snakefile"
