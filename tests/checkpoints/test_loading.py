"""Bad files, failed saves, devices and the download cache."""

from tests.support.parity import assert_same, run_converted, run_text


def test_code_in_a_file_runs_only_when_allowed():
    assert_same("""
        import argparse, os, pickle
        import torch

        class MakesFolder:
            def __reduce__(self):
                return os.mkdir, ("made",)

        result = []
        for zipped in (True, False):
            torch.save([torch.ones(1), MakesFolder()], "code.pt", _use_new_zipfile_serialization=zipped)
            try:
                torch.load("code.pt")
            except pickle.UnpicklingError:
                result.append(os.path.exists("made"))
        torch.save(argparse.Namespace(rate=torch.ones(1)), "options.pt")
        result.append(torch.serialization.get_unsafe_globals_in_checkpoint("options.pt"))
        with torch.serialization.safe_globals([argparse.Namespace]):
            result.append(torch.load("options.pt", map_location=lambda storage, location: storage).rate)
    """)


def test_damaged_files_are_named():
    messages = run_converted("""
        from pathlib import Path
        import torch

        contents, result = [b"", b"<html>not found</html>", b"PK\\x03\\x04"], []
        for zipped in (True, False):
            torch.save({"w": torch.ones(500)}, "whole.pt", _use_new_zipfile_serialization=zipped)
            whole = Path("whole.pt").read_bytes()
            contents += [whole[:length] for length in range(5, len(whole), 37)]
        for content in contents:
            Path("bad.pt").write_bytes(content)
            try:
                result.append(torch.load("bad.pt"))
            except RuntimeError as error:
                result.append(str(error))
    """)
    assert len(messages) > 100
    assert all(message.startswith("cannot load bad.pt: ") for message in messages)


def test_failed_save_keeps_the_old_file():
    assert run_converted("""
        import os
        import torch

        torch.save([1], "state.pt")
        try:
            torch.save([torch.ones(1), lambda: 0], "state.pt")
        except Exception:
            result = torch.load("state.pt"), [name for name in os.listdir() if "state" in name]
    """) == [[1], ["state.pt"]]


def test_file_from_a_gpu_needs_map_location(tmp_path):
    path = str(tmp_path / "gpu.pt")
    run_text(
        "torch",
        f"""
        import torch
        torch.serialization.register_package(0, lambda storage: "cuda:0", lambda storage, location: None)
        result = torch.save(torch.ones(2), {path!r})
        """,
    )
    assert_same(f"""
        import torch
        result = [torch.load({path!r}, place) for place in ("cpu", torch.device("cpu"), {{"cuda:0": "cpu"}})]
        try:
            torch.load({path!r})
        except RuntimeError as error:
            result.append("map_location" in str(error))
    """)


def test_downloads_are_checked_and_cached():
    assert_same("""
        import os
        from pathlib import Path
        import torch

        os.environ["TORCH_HOME"] = "home"
        source = Path("weights-00000000.pt").resolve()
        torch.save({"w": torch.ones(2)}, source)
        try:
            torch.hub.load_state_dict_from_url(source.as_uri(), check_hash=True, progress=False)
        except RuntimeError:
            result = [os.listdir("home/hub/checkpoints")]
        result.append(torch.hub.load_state_dict_from_url(source.as_uri(), progress=False))
        source.unlink()
        result.append(torch.hub.load_state_dict_from_url(source.as_uri()))
    """)


def test_tied_weights_are_saved_once_in_safetensors():
    assert_same("""
        import torch
        from safetensors.torch import load_file, load_model, save_model

        first, second = (torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2)) for _ in range(2))
        first[1].weight, second[1].weight = first[0].weight, second[0].weight
        save_model(first, "tied.safetensors")
        missing, unexpected = load_model(second, "tied.safetensors")
        same = torch.equal(first[1].weight, second[1].weight)
        result = sorted(load_file("tied.safetensors")), list(missing), unexpected, same
    """)
