"""The `ccglab-bridge` command. Each subcommand parses options, calls the library and prints."""

import gc
import os
import signal
import sys
from importlib import import_module

import click

from ccglab_bridge import __version__
from ccglab_bridge.cli.console import prepare_streams, reporting
from ccglab_bridge.errors import BridgeError

# Each is the function `command` in the module of its name, imported only when it runs.
COMMANDS = {
    "learn": "Learn a model from a word table.",
    "analyze": "Turn words into meanings.",
    "annotate": "Gloss and tag a text, each word in its sentence.",
    "generate": "Turn lemmas and tags into words, or logical forms into tokens.",
    "paradigm": "Draw a lemma's forms as a table.",
    "evaluate": "Score a model on a word table, or test a grammar.",
    "parse": "Show the derivations and ranked meanings of an input.",
    "train": "Train the weights of a CCGlab grammar.",
    "type-raise": "Add type-raising rules to a grammar.",
    "convert": "Convert between CCGlab's file formats.",
    "inspect": "Browse or check a grammar, model or run.",
    "compare": "Compare two grammars, models or runs.",
    "report": "Write a run as one HTML page.",
    "reproduce": "Run a thesis end to end, its tables beside ours.",
    "clean": "Clean a Turkish corpus.",
    "embed": "Train word2vec vectors.",
    "segment": "Segment words with word vectors.",
    "genlex": "Generate a lexicon with MorphoGenLex.",
    "download": "Download the SIGMORPHON 2016 tables.",
    "doctor": "Say what was found of SBCL, CCGlab and data.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            with reporting():
                return super().invoke(ctx)
        except BridgeError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory; use a smaller input, or a machine with more") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ccglab-bridge")
def bridge() -> None:
    """Learn morphemes with their meanings as a probabilistic CCG; analyse and generate words."""


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Such a locale would garble words and file names on the command line.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "ccglab_bridge", *sys.argv[1:]])
    # One BLAS thread keeps sums in one order on any number of cores, and starts faster.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Lexicons and charts are millions of small objects that all stay alive; rescanning them is waste.
    gc.set_threshold(200_000, 20, 100)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    prepare_streams()
    bridge(prog_name="ccglab-bridge")
