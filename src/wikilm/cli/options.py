"""Options that several commands share."""

from pathlib import Path

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
html_option = click.option(
    "--html",
    metavar="[FILE.html]",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write a page to this file, or print it if none is named.",
)


class WritesPages(click.Command):
    """Takes the word after --html for its file only if it is named like a page, so no text is overwritten."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        pairs = zip(args, [*args[1:], ""], strict=False)
        pages = (".html", ".htm")
        given = [
            "--html=-" if arg == "--html" and not after.lower().endswith(pages) else arg
            for arg, after in pairs
        ]
        return super().parse_args(context, given)


def write_page(file: Path, page: str) -> None:
    from wikilm.formats.files import write_text

    if str(file) == "-":
        click.echo(page.encode(), nl=False)  # the page says that it is UTF-8, whatever the terminal is
    else:
        write_text(file, page)
