"""Reports as JUnit XML: a test suite for each, with a test for each check and for each case."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wolfagents.engine import printable
from wolfagents_evals.report import Report


def junit(reports: list[Report]) -> bytes:
    root = Element("testsuites", name="wolfagents eval")
    for report in reports:
        suite = SubElement(root, "testsuite", name=report.suite)
        for check in report.checks:
            test = SubElement(suite, "testcase", classname=report.suite, name=printable(check.name))
            said = printable(f"measured {check.measured}; needed {check.needed}")
            if not check.ok:
                failure = SubElement(test, "failure", message=said)
                failure.text = "\n".join(map(printable, check.failures))
            SubElement(test, "system-out").text = said
        named = {check.name for check in report.checks}  # in `rules`, each case is a check
        for case in (case for case in report.cases if case.id not in named):
            test = SubElement(
                suite, "testcase", classname=f"{report.suite}.cases", name=printable(case.id)
            )
            if not case.ok:  # a miss that the thresholds allow mustn't turn a green run red
                said = printable(f"{case.passes} of {case.tries} right: {case.problem}")
                SubElement(test, "skipped" if report.ok else "failure", message=said)
        _add_totals(suite, report.seconds)
    _add_totals(root, sum(report.seconds for report in reports))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _add_totals(element: Element, seconds: float) -> None:
    for name, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
        element.set(name, str(len(element.findall(f".//{tag}"))))
    element.attrib |= {"errors": "0", "time": f"{seconds:.2f}"}
