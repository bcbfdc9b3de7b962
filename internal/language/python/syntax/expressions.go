package syntax

import "cmp"

type form uint8

const (
	value    form = iota // Nothing that can be assigned to.
	place                // A name, an attribute or a subscript.
	sequence             // A tuple or a list.
	starred
)

// expr is as much of an expression as decides whether it can be a target.
type expr struct {
	form form
	// unassignable describes the first part that cannot be assigned to.
	unassignable string
	// stars counts a sequence's own starred items.
	stars int
}

var (
	operation = expr{unassignable: "an expression"}
	literal   = expr{unassignable: "a literal"}

	binaryOperators  = setOf("| ^ & << >> + - * / // % @ **")
	comparisons      = setOf("== != < <= > >= in")
	expressionStarts = setOf("( [ { + - ~ * ... not lambda await None True False")
)

func (e *expr) add(item expr) {
	e.unassignable = cmp.Or(e.unassignable, item.unassignable)
	if item.form == starred {
		e.stars++
	}
}

func (p *parser) atExpression() bool {
	switch t := p.peek(0); t.kind {
	case name, number, textLiteral, bytesLiteral, fstringStart:
		return true
	default:
		return expressionStarts[t.text]
	}
}

// tupleOf parses one item, or several with commas and no brackets.
func (p *parser) tupleOf(item func() expr) expr {
	first := p.starredOr(item)
	if !p.at(",") {
		if first.form == starred {
			p.misplace("a starred expression must be in a list or tuple")
		}
		return first
	}
	tuple := expr{form: sequence}
	tuple.add(first)
	for p.accept(",") && p.atExpression() {
		tuple.add(p.starredOr(item))
	}
	return tuple
}

func (p *parser) starredOr(item func() expr) expr {
	if p.accept("*") {
		return expr{form: starred, unassignable: p.arithmetic().unassignable}
	}
	return item()
}

func (p *parser) yieldOrExpressions() expr {
	if !p.accept("yield") {
		return p.tupleOf(p.expression)
	}
	if !p.scope.function {
		p.misplace("'yield' outside function")
	}
	if p.accept("from") {
		p.expression()
	} else if p.atExpression() {
		p.tupleOf(p.expression)
	}
	return operation
}

func (p *parser) namedExpression() expr {
	if !p.is(name) || p.peek(1).text != ":=" {
		return p.expression()
	}
	p.variable()
	p.pos++
	p.expression()
	return operation
}

func (p *parser) expression() expr {
	if p.depth++; p.depth > maxDepth {
		panic(noVerdict{})
	}
	e := operation
	if p.accept("lambda") {
		p.parameters(":")
		p.within(scope{function: true}, func() { p.expression() })
	} else if e = p.logical(); p.accept("if") {
		p.logical()
		p.expect("else")
		p.expression()
		e = operation
	}
	p.depth--
	return e
}

// logical covers or, and, not and comparisons. Their precedence does not bear on what is valid.
func (p *parser) logical() expr {
	e := p.negation()
	for p.accept("or") || p.accept("and") {
		p.negation()
		e = operation
	}
	return e
}

func (p *parser) negation() expr {
	negated := false
	for p.accept("not") {
		negated = true
	}
	e := p.arithmetic()
	for p.acceptComparison() {
		p.arithmetic()
		e = operation
	}
	if negated {
		return operation
	}
	return e
}

func (p *parser) acceptComparison() bool {
	switch {
	case comparisons[p.peek(0).text]:
		p.pos++
	case p.at("not") && p.peek(1).text == "in":
		p.pos += 2
	case p.accept("is"):
		p.accept("not")
	default:
		return false
	}
	return true
}

func (p *parser) arithmetic() expr {
	e := p.unary()
	for binaryOperators[p.peek(0).text] {
		p.pos++
		p.unary()
		e = operation
	}
	return e
}

func (p *parser) unary() expr {
	start := p.pos
	for p.at("-") || p.at("+") || p.at("~") {
		p.pos++
	}
	if p.at("await") {
		p.needAsync("'await'")
		p.pos++
	}
	if p.pos == start {
		return p.primary()
	}
	p.primary()
	return operation
}

func (p *parser) needAsync(what string) {
	if !p.scope.async {
		p.awaits = append(p.awaits, errorf(p.line(), "%s outside async function", what))
	}
}

func (p *parser) primary() expr {
	e := p.atom()
	for {
		switch {
		case p.accept("."):
			p.identifier()
			e = expr{form: place}
		case p.accept("["):
			p.slices()
			e = expr{form: place}
		case p.accept("("):
			p.arguments()
			e = expr{unassignable: "a function call"}
		default:
			return e
		}
	}
}

func (p *parser) atom() expr {
	switch {
	case p.is(name) && p.peek(1).text == "(": // Calling a name does not bind it.
		p.identifier()
		return expr{form: place}
	case p.is(name):
		p.variable()
		return expr{form: place}
	case p.acceptKind(number), p.acceptStrings(), p.accept("None"), p.accept("True"), p.accept("False"), p.accept("..."):
		return literal
	case p.accept("("):
		return p.parenthesized()
	case p.accept("["):
		return p.list()
	case p.accept("{"):
		p.dictOrSet()
		return literal
	}
	p.unexpected("an expression")
	return expr{}
}

// acceptStrings reads adjacent literals, which Python joins.
func (p *parser) acceptStrings() bool {
	var text, bytes bool
	for {
		switch {
		case p.acceptKind(textLiteral):
			text = true
		case p.acceptKind(bytesLiteral):
			bytes = true
		case p.acceptKind(fstringStart):
			text = true
			p.replacementFields()
			if !p.acceptKind(fstringEnd) {
				p.unexpected("the end of the f-string")
			}
		case text && bytes:
			p.fail("cannot mix bytes and nonbytes literals")
		default:
			return text || bytes
		}
	}
}

func (p *parser) replacementFields() {
	for p.accept("{") {
		p.yieldOrExpressions()
		p.accept("=")
		if p.accept("!") && !p.accept("s") && !p.accept("r") && !p.accept("a") {
			p.unexpected("s, r or a")
		}
		if p.acceptKind(formatSpec) {
			p.replacementFields()
		}
		p.expect("}")
	}
}

// target checks something that is assigned to.
func (p *parser) target(e expr) {
	if e.unassignable != "" {
		p.fail("cannot assign to %s", e.unassignable)
	}
	if e.stars > 1 {
		p.misplace("multiple starred expressions in assignment")
	}
}
