"""`tonecheck rules` and `tonecheck evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.table import Column, Table

from bot.settings import RuleSettings
from bot.terminal.files import nothing_in, reading
from bot.terminal.options import FileOptions
from bot.terminal.output import console, inert, one_line, show, show_json, styled
from core.tone.evaluation import THRESHOLDS, Evaluation, Mistake, Rate, evaluate
from core.tone.self_test import run_examples
from core.wording import counted


def try_examples(rules: str | None, as_json: bool) -> bool:
    pack = RuleSettings.read().load_rules(rules)
    ran, failures = run_examples(pack)
    if as_json:
        show_json({"rules": pack.name, "ran": ran, "failures": [f._asdict() for f in failures]})
    else:
        tally = f"{pack.name}: {counted(ran, 'example')}, {len(failures) or 'none'} failed."
        show(*map(str, failures), styled(tally, "bold"))
    return not failures


def list_rules(rules: str | None, as_json: bool) -> None:
    pack = RuleSettings.read().load_rules(rules)
    if as_json:
        for rule in pack.rules.values():
            show_json(rule.model_dump(mode="json"))
        return
    table = Table(Column("Rule", no_wrap=True), "Weight", "Name", "For example", box=None)
    for rule in pack.rules.values():
        weight = f"{rule.weight}, alone {rule.alone_weight}" if rule.alone_weight else rule.weight
        example = next(iter(rule.examples + rule.phrases), "")
        table.add_row(*map(styled, (rule.id, str(weight), rule.name, example)))
    show(styled(f"{pack.name}: {counted(len(pack.rules), 'rule')}", "bold"))
    console().print(table)


def evaluate_rules(
    paths: Sequence[Path] | None,
    options: FileOptions,
    rules: str | None,
    errors: bool,
    as_json: bool,
) -> None:
    with reading(options, paths) as files:
        examples = ((example.text, example.should_flag) for example in files.examples())
        evaluation = evaluate(RuleSettings.read().load_rules(rules), examples, keep_errors=errors)
        if not evaluation.texts:
            raise nothing_in(files, "labelled texts")
    if as_json:
        mistakes = {"errors": list(map(_mistake, evaluation.errors))} if errors else {}
        show_json(_record(evaluation) | mistakes)
        return
    _show_tables(evaluation)
    if errors:
        _show_mistakes("Missed (label 1, scored 0)", evaluation, should_flag=True)
        _show_mistakes("False alarms (label 0)", evaluation, should_flag=False)


def _mistake(mistake: Mistake) -> dict[str, Any]:
    result = mistake.result
    return {
        "text": result.text,
        "label": int(mistake.should_flag),
        "score": result.score,
        "signals": [signal.id for signal in result.signals],
    }


def _show_mistakes(title: str, evaluation: Evaluation, *, should_flag: bool) -> None:
    results = [each.result for each in evaluation.errors if each.should_flag == should_flag]
    show("", styled(f"{title}: {len(results):,}", "bold"))
    for result in results:
        fired = "".join(f"  [{each.id}: “{one_line(each.matched)}”]" for each in result.signals)
        print(f"{result.score:>5}  {one_line(result.text, 300)}{inert(fired)}")


def _record(evaluation: Evaluation) -> dict[str, Any]:
    rates = {"caught": evaluation.caught, "false_alarms": evaluation.false_alarms}
    return (
        {"rules": evaluation.rules, "texts": evaluation.texts.total()}
        | {
            name: {
                f"above_{n}": rate(n)._asdict() | {"percent": rate(n).percent} for n in THRESHOLDS
            }
            for name, rate in rates.items()
        }
        | {
            "by_rule": [
                {"id": rule, "hits": rate.of, "right": rate.hits, "precision": rate.percent}
                for rule, rate in evaluation.precision().items()
            ]
        }
    )


def _show_tables(evaluation: Evaluation) -> None:
    overall = Table("", *(f"Above {threshold}" for threshold in THRESHOLDS), box=None)
    overall.add_row("Caught (label 1)", *(_rate(evaluation.caught(n)) for n in THRESHOLDS))
    overall.add_row(
        "False alarms (label 0)", *(_rate(evaluation.false_alarms(n)) for n in THRESHOLDS)
    )
    by_rule = Table("Rule", Column("Hits", justify="right"), "Precision", box=None)
    precision = evaluation.precision()
    for rule, rate in precision.items():
        if rate.of:
            by_rule.add_row(styled(rule), f"{rate.of:,}", _rate(rate))
    show(styled(f"{evaluation.rules} on {counted(evaluation.texts.total(), 'text')}", "bold"))
    console().print(overall, "", by_rule)
    if silent := [rule for rule, rate in precision.items() if not rate.of]:
        show("", styled(f"No hits: {', '.join(silent)}", "dim"))


def _rate(rate: Rate) -> str:
    return f"{rate.percent}% ({rate.hits:,} of {rate.of:,})" if rate.of else "no such texts"
