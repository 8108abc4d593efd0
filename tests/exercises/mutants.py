"""Small mechanical changes to a function's source, one at a time."""

import ast
import copy

ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
PAIRS = [(ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.And, ast.Or)]
PAIRS += [(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.FloorDiv, ast.Mod), (ast.BitAnd, ast.BitOr)]
OPERATORS = {a: [b] for pair in PAIRS for a, b in (pair, pair[::-1])}
OPERATORS |= {order: [other for other in ORDERS if other is not order] for order in ORDERS}
OPERATORS |= {ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult]}
WORDS = [("min", "max"), ("all", "any"), ("left", "right"), ("argmin", "argmax"), ("std", "var")]
WORDS += [("mean", "sum"), ("heappushpop", "heapreplace"), ("minimum", "maximum")]
OPPOSITES = {a: b for pair in WORDS for a, b in (pair, pair[::-1])}
DROPPABLE = ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue


def mutants(source):
    """Every different source that one change makes of this one."""
    tree = ast.parse(source)
    twins, found = _twins(tree), {}
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for position, node in enumerate(value if isinstance(value, list) else [value]):
                for other in _replacements(node, parent, field, twins):
                    changed = (
                        [*value[:position], other, *value[position + 1 :]] if node is not value else other
                    )
                    setattr(parent, field, changed)
                    found[ast.unparse(tree)] = None
                    setattr(parent, field, value)
    return [mutant for mutant in found if mutant != ast.unparse(tree)]


def _twins(tree):
    """Names that are easily mixed up, because they are bound side by side: near and far, train and test."""
    twins = {}
    for node in ast.walk(tree):
        names = [argument.arg for argument in node.args] if isinstance(node, ast.arguments) else []
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            names = [item.id for item in node.elts if isinstance(item, ast.Name)]
        for a, b in zip(names, names[1:], strict=False):
            twins.setdefault(a, []).append(b)
            twins.setdefault(b, []).append(a)
    return twins


def _replacements(node, parent, field, twins):
    yield from (other() for other in OPERATORS.get(type(node), []))
    if field in ("test", "ifs"):
        yield from (ast.Constant(True), ast.Constant(False), ast.UnaryOp(ast.Not(), node))
    if isinstance(node, ast.expr) and (isinstance(parent, ast.Slice) or _counts(node, parent, field)):
        yield from (ast.BinOp(node, step(), ast.Constant(1)) for step in (ast.Add, ast.Sub))
    if isinstance(node, DROPPABLE) and not isinstance(parent, ast.Module):
        yield ast.Pass()
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.parse(repr(value + step), mode="eval").body for step in (1, -1))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            yield from values
        case ast.Call(args=arguments, keywords=keywords):
            yield from (argument for argument in arguments[:2] if not isinstance(argument, ast.Starred))
            for keyword in keywords:
                yield _with(node, keywords=[other for other in keywords if other is not keyword])
        case ast.Attribute(attr=word) if word in OPPOSITES:
            yield _with(node, attr=OPPOSITES[word])
        case ast.Attribute(attr="inf"):
            yield from (ast.Constant(0), ast.Constant(1000))
        case ast.Name(id=name, ctx=ast.Load()):
            others = [OPPOSITES[name]] if name in OPPOSITES else twins.get(name, [])
            yield from (_with(node, id=other) for other in others)
            if isinstance(parent, ast.Compare | ast.BinOp):
                yield ast.UnaryOp(ast.USub(), node)


def _counts(node, parent, field):
    """Whether this is a length, or an argument of `range`."""
    is_length = isinstance(node, ast.Call) and ast.unparse(node.func) == "len"
    return is_length or (
        field == "args" and isinstance(parent, ast.Call) and ast.unparse(parent.func) == "range"
    )


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
