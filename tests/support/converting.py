"""The converter, as the differential tests call it."""

from pathlib import Path

from paddleport.source import convert_source

ROOT = Path(__file__).parents[2]


def convert_text(text):
    return convert_source(text).text
