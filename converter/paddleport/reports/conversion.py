"""The report of a conversion."""

from __future__ import annotations

from pathlib import Path

from ..results import UNSUPPORTED, Report
from .writing import write_facts


def write_report(report: Report, file: Path) -> None:
    findings = report.findings
    reasons = dict(finding.message.partition(": ")[::2] for finding in findings if finding.code == UNSUPPORTED)
    apis = [{"name": name, "outcome": outcome, "uses": uses} for (name, outcome), uses in report.apis.most_common()]
    files = sorted(report.files, key=lambda each: each.path)
    facts = {
        "format": 1,
        "ok": report.ok,
        "outcomes": report.outcomes,
        "remaining": [
            api | {"reason": reasons.get(str(api["name"]), "")} for api in apis if api["outcome"] == "marked"
        ],
        "apis": apis,
        "findings": [finding._asdict() for finding in findings],
        "notes": report.notes,
        "files": [{"path": each.path, "changed": each.changed} for each in files],
    }
    if report.is_native:
        lines = ((each.path, *fallback) for each in files for fallback in each.fallbacks)
        facts["runtime_lines"] = [dict(zip(("path", "line", "name", "reason"), each)) for each in lines]
        facts["unreached"] = {each.path: each.unreached for each in files if each.unreached}
    write_facts(facts, "conversion.html", file, diffs={each.path: each.diff for each in files if each.diff})
