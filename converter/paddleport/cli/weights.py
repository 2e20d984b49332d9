from __future__ import annotations

from pathlib import Path

import click

from ..errors import CannotStart


@click.command(short_help="Convert a checkpoint between .pt, .safetensors and .pdparams.")
@click.argument("source", metavar="IN", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Overwrite OUT.")
def weights(source: Path, target: Path, force: bool) -> None:
    """Convert the checkpoint IN to the format that OUT's suffix names. No code in the file is run."""
    from ..weights import convert_weights

    if target.exists() and not force:
        raise CannotStart(f"{target} exists; --force overwrites it")
    try:
        convert_weights(source, target)
    except ValueError as error:
        raise CannotStart(str(error)) from None
    click.echo(f"Wrote {target}")
