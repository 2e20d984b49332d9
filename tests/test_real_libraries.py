"""A slice of benchmarks/libraries: programs on today's libraries, converted by one command, verify."""

from benchmarks.support import installed, variables_with
from tests.support import ROOT

PACKAGES = [
    "accelerate==1.16.0 psutil==7.2.2 transformers==5.27.1 tokenizers==0.23.3 regex==2027.1.1 tqdm==4.70.2",
    "huggingface_hub==2.9.0 httpx2==2.18.4 httpcore2==2.18.4 truststore==0.10.5",
    "kernels==0.19.3 pydantic==2.14.4 pydantic_core==2.50.5 annotated-types==0.9.0 typing-inspection==0.4.5",
]
PROGRAMS = "examples/pretrained/sentiment.py", "benchmarks/libraries/programs/accelerated.py"


def test_transformers_with_pretrained_weights_and_accelerate(work):
    work.write({f"src/{path.rpartition('/')[2]}": (ROOT / path).read_text() for path in PROGRAMS})
    variables = variables_with(map(installed, PACKAGES))
    assert "Library transformers" in work.convert("--with", "auto", env=variables)
    for path in PROGRAMS:
        assert "The same on Paddle" in work.run("verify", "src", "out", "--", path.rpartition("/")[2], env=variables)
