"""The converter, as the differential tests call it."""

from paddleport.source import convert_source


def convert_text(text):
    return convert_source(text).text
