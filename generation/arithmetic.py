"""Expressions that a model writes: finding them, and giving them to the executor."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from generation.plans.values import Incomparable, Value, difference, ratio, total
from language import units
from language.quantities import Number

_SIGNS = {
    "+": r"\+|plus",
    "-": r"[-−–]|minus",
    "*": r"[*×·]|x|multiplied by",
    "/": r"[/÷]|divided by",
    "**": r"\^",
}
_SIGN = "|".join(rf"(?<![^\W\d])(?:{s})(?![^\W\d])" for s in _SIGNS.values())
# Between two operands: a unit or label, brackets, one operator, brackets, a label.
_WORDS = r"(?:(?!\b(?:and|or|to|from|is|was|were)\b)[\w '’²³$]){0,40}?"
_JOINT = re.compile(rf"{_WORDS}(?P<close>[ )]*)(?P<sign>{_SIGN})(?P<open>[ (√]*){_WORDS}")
_ASIDE = re.compile(r"\((?:[^()]*[^\W\d]{2}[^()]*|\d{4})\)")
_NAME_OF_OPERAND = re.compile(
    rf"(?<=[\w%] )(?<! x )\((?=[^()]*[^\W\d]{{2}})(?:(?! (?:{_SIGN}) )[^()=])*\)"
    rf"(?= ?(?:{_SIGN}|[=≈]))"
)
_EQUALS = re.compile(rf"{_WORDS}[ )]*(?:[=≈]|equals?)[ (~]*{_WORDS}")
_ROOT = re.compile(r"√ *(x\d+|\([^()]*\))")
_CONSTANTS = {*range(1, 13), 24, 52, 60, 360, 365, *(10**power for power in range(2, 13))}


@dataclass(frozen=True)
class Expression:
    formula: str  # with x0, x1... for the operands
    operands: tuple[Number, ...]
    result: Number | None = None  # what it is said to equal

    def __str__(self) -> str:
        return re.sub(r"x(\d+)", lambda name: self.operands[int(name[1])].text, self.formula)

    def may_be_constant(self, at: int) -> bool:
        """A count to divide by, a change of scale or the whole of a share needs no source."""
        number = self.operands[at]
        if number.unit not in ("", "%") or number.value not in _CONSTANTS:
            return False
        scales = not number.unit and re.search(rf"[*/] \(*x{at}\b", self.formula)
        if number.value == 100:
            return bool(scales or re.search(rf"\bx{at} [-*]", self.formula))
        return bool(scales) or number.value == 1


def expressions_in(text: str, numbers: Sequence[Number]) -> list[Expression]:
    """Those that are said to equal something."""
    text = text.replace("sqrt", "   √")

    def between(one: Number, other: Number) -> str:
        return _ASIDE.sub(" ", text[one.span[1] : other.span[0]])

    # A number may stand in an operand's name: "800 (5.9% notes) + 500 (3.6% notes)".
    names = [aside.span() for aside in _NAME_OF_OPERAND.finditer(text)]
    chains: list[tuple[str, list[Number]]] = []
    for number in (n for n in numbers if not any(a < n.span[0] < b for a, b in names)):
        if chains and (joint := _JOINT.fullmatch(between(chains[-1][1][-1], number))):
            formula, operands = chains[-1]
            sign = next(s for s, forms in _SIGNS.items() if re.fullmatch(forms, joint["sign"]))
            step = f"{joint['close'].strip()} {sign} {joint['open'].strip()}x{len(operands)}"
            chains[-1] = formula + step, [*operands, number]
        else:
            chains.append(("x0", [number]))
    expressions = []
    for at, (formula, operands) in enumerate(chains):
        before, after = (chains[i][1] if 0 <= i < len(chains) else [] for i in (at - 1, at + 1))
        result = None
        if len(after) == 1 and _EQUALS.fullmatch(between(operands[-1], after[0])):
            result = after[0]
        elif len(before) == 1 and _EQUALS.fullmatch(between(before[0], operands[0])):
            result = before[0]
        if len(operands) > 1 and result:
            expressions.append(Expression(_balanced(formula), tuple(operands), result))
    return expressions


def evaluate(formula: str, operands: Sequence[Value], rescale: bool = True) -> Value:
    """Raises Incomparable if it has no value. Without `rescale`, "/ 1000" only changes the unit."""

    def value(node: ast.expr) -> Value:
        match node:
            case ast.Name(name) if re.fullmatch(r"x\d+", name):
                return replace(operands[int(name[1:])], bound="", working="")
            case ast.Constant(int(amount) | float(amount)):
                return Value(float(amount), "", ())
            case ast.UnaryOp(ast.USub(), inner):
                return replace(positive := value(inner), amount=-positive.number)
            case ast.BinOp(left, sign, right):
                return _applied(sign, value(left), value(right), rescale)
        raise ValueError(node)

    try:
        result = value(ast.parse(_ROOT.sub(r"(\1 ** 0.5)", formula.strip()), mode="eval").body)
        if math.isfinite(result.number):
            return result
    except (SyntaxError, ArithmeticError, ValueError, IndexError, RecursionError):
        pass
    raise Incomparable("The expression has no value.")


def _applied(sign: ast.operator, left: Value, right: Value, rescale: bool) -> Value:
    if isinstance(sign, ast.Add | ast.Sub):
        left, right = _in_unit_of(left, right), _in_unit_of(right, left)
        return total([left, right]) if isinstance(sign, ast.Add) else difference(left, right)
    facts = left.facts + right.facts
    if isinstance(sign, ast.Pow):
        return Value(math.pow(left.number, right.number), "", facts)
    if not isinstance(sign, ast.Mult | ast.Div):
        raise ValueError(sign)
    if isinstance(sign, ast.Mult) and (_is_share(left) or not (left.facts or left.unit)):
        left, right = right, left
    if not (rescale or right.facts or right.unit) and re.fullmatch("100+", f"{right.number:.0f}"):
        return left
    kinds = {units.kind_of(left.unit), units.kind_of(right.unit)}
    if isinstance(sign, ast.Div) and (kinds == {"share", "points"} or len(kinds) == 1):
        if kinds != {"share", "points"} and (left.unit or right.facts):
            return ratio(_in_unit_of(left, right), _in_unit_of(right, left))
        if left.unit:
            return Value(left.number / right.number, "", facts)
    by = right.number / (100 if _is_share(right) else 1)
    amount = left.number * by if isinstance(sign, ast.Mult) else left.number / by
    if _is_share(right) or not (right.unit or right.facts):
        return replace(left, amount=amount, facts=facts, step=0.0)
    return Value(amount, "", facts)


def _is_share(value: Value) -> bool:
    return value.unit in ("%", "pp")


def _in_unit_of(value: Value, other: Value) -> Value:
    """Whoever wrote the expression vouches that a value with no unit is like the other."""
    vague = value.unit == units.SOME_DOLLAR and other.unit in units.DOLLARS
    if not value.unit or vague or (value.unit, other.unit) == ("pp", "%"):
        return replace(value, unit=other.unit)
    return value


def _balanced(formula: str) -> str:
    """The brackets before the first operand and after the last are implied by those between."""
    depth = lowest = 0
    for character in formula:
        depth += (character == "(") - (character == ")")
        lowest = min(lowest, depth)
    return "(" * -lowest + formula + ")" * (depth - lowest)
