"""The commands that show a KB to others."""

import typer

from hoptrail.cli import render


def demo() -> None:
    """Build the bundled graph of novels, and ask it questions."""
    from hoptrail.demo import QUESTIONS, open_demo

    kb = open_demo()
    for question in QUESTIONS:
        typer.echo(render.result(kb.ask(question, top=3), with_question=True))
    render.line(f"Ask your own: hoptrail ask {render.shell_word(kb.path)}")
