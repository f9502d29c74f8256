"""Printing a figure beside its aim."""


def at_least(name: str, figure: float, aim: float, unit: str) -> None:
    _show(name, f"{figure:.2f}{unit}", f"at least {aim:g}{unit}", figure >= aim)


def at_most(name: str, figure: float, aim: float, unit: str = "") -> None:
    _show(name, f"{round(figure, 2):g}{unit}", f"at most {aim:g}{unit}", figure <= aim)


def _show(name: str, figure: str, aim: str, is_met: bool) -> None:
    print(f"  {name}: {figure} ({'meets' if is_met else 'MISSES'} the aim of {aim})", flush=True)
