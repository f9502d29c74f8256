"""`tonecheck rules` and `tonecheck evaluate`."""

from pathlib import Path

from rich.table import Column, Table

from bot.settings import RuleSettings
from bot.terminal.files import read_examples
from bot.terminal.output import console, show, show_json, styled
from core.errors import InputError
from core.tone.evaluation import THRESHOLDS, Evaluation, Rate, evaluate
from core.wording import counted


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


def evaluate_rules(file: Path, rules: str | None, as_json: bool) -> None:
    evaluation = evaluate(RuleSettings.read().load_rules(rules), read_examples(file))
    if not evaluation.texts:
        raise InputError(f"{file} holds no labelled texts.")
    if as_json:
        _show_record(evaluation)
    else:
        _show_tables(evaluation)


def _show_record(evaluation: Evaluation) -> None:
    rates = {"caught": evaluation.caught, "false_alarms": evaluation.false_alarms}
    show_json(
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
