"""Reports as JUnit XML: a test suite for each, and a test case for each check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wolfagents_evals.report import Report


def junit(reports: list[Report]) -> bytes:
    root = Element("testsuites", _totals(reports), name="wolfagents eval")
    for report in reports:
        suite = SubElement(root, "testsuite", _totals([report]), name=report.suite)
        for check in report.checks:
            case = SubElement(suite, "testcase", classname=report.suite, name=_text(check.name))
            said = _text(f"measured {check.measured}; needed {check.needed}")
            if not check.ok:
                failure = SubElement(case, "failure", message=said)
                failure.text = "\n".join(map(_text, check.failures))
            SubElement(case, "system-out").text = said
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _totals(reports: list[Report]) -> dict[str, str]:
    checks = [check for report in reports for check in report.checks]
    return {
        "tests": str(len(checks)),
        "failures": str(sum(not check.ok for check in checks)),
        "errors": "0",
        "time": f"{sum(report.seconds for report in reports):.2f}",
    }


def _text(text: str) -> str:
    """XML has no way to write most control characters, and a case's id may hold any."""
    return "".join(char if char.isprintable() else " " for char in text)
