from __future__ import annotations

import click

from ..errors import CannotStart
from ..explain import explain as explanation


@click.command(short_help="Show what a torch name becomes, and why.")
@click.argument("name")
def explain(name: str) -> None:
    """Show what NAME becomes and why: torch.index_add, torch.Tensor.max, torch.nn.Linear."""
    try:
        click.echo(explanation(name))
    except ValueError as error:
        raise CannotStart(str(error)) from None
