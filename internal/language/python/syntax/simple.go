package syntax

import (
	"slices"
	"strings"
)

var augmentedAssignments = setOf("+= -= *= @= /= %= &= |= ^= <<= >>= **= //=")

func (p *parser) simpleStatements() {
	for more := true; more; more = p.accept(";") && !p.is(newline) {
		p.simpleStatement()
	}
	p.endOfLine()
}

func (p *parser) simpleStatement() {
	switch keyword := p.peek(0).text; {
	case p.accept("pass"):
	case p.accept("break"), p.accept("continue"):
		if !p.scope.loop {
			p.misplace("'%s' outside loop", keyword)
		}
	case p.accept("return"):
		p.returnStatement()
	case p.accept("raise"):
		if p.atExpression() {
			p.oneOrTwoExpressions("from")
		}
	case p.accept("assert"):
		p.oneOrTwoExpressions(",")
	case p.accept("del"):
		if e := p.tupleOf(p.primary); e.unassignable != "" || e.stars > 0 {
			p.fail("only names, attributes and items can be deleted")
		}
	case p.accept("global"), p.accept("nonlocal"):
		p.declaration(keyword)
	case p.accept("import"):
		p.importStatement()
	case p.accept("from"):
		p.fromStatement()
	case keyword == "type" && p.peek(1).kind == name:
		p.pos++
		p.variable()
		p.typeParameters()
		p.expect("=")
		p.expression()
	case keyword == "print" && (p.peek(1).kind == name || p.peek(1).kind == textLiteral):
		p.fail("missing parentheses in call to 'print'; this is Python 3")
	default:
		p.assignmentOrExpression()
	}
}

func (p *parser) returnStatement() {
	if !p.scope.function {
		p.misplace("'return' outside function")
	}
	if p.atExpression() {
		p.tupleOf(p.expression)
	}
}

func (p *parser) oneOrTwoExpressions(separator string) {
	p.expression()
	if p.accept(separator) {
		p.expression()
	}
}

func (p *parser) declaration(keyword string) {
	if keyword == "nonlocal" && p.scope.isModule() {
		p.misplace("nonlocal declaration not allowed at module level")
	}
	for more := true; more; more = p.accept(",") {
		p.module.Mentions[p.identifier()]++
	}
}

func (p *parser) assignmentOrExpression() {
	if !p.atExpression() && !p.at("yield") {
		p.unexpected("a statement")
	}
	left := p.yieldOrExpressions()
	switch {
	case p.at(":"):
		if left.form != place {
			p.fail("only a single name, attribute or item can be annotated")
		}
		p.pos++
		p.annotation(p.expression)
		if p.accept("=") {
			p.yieldOrExpressions()
		}
	case augmentedAssignments[p.peek(0).text]:
		if left.form != place {
			p.fail("'%s' needs a single name, attribute or item on its left", p.peek(0).text)
		}
		p.pos++
		p.yieldOrExpressions()
	default:
		for p.at("=") {
			p.target(left)
			p.pos++
			left = p.yieldOrExpressions()
		}
	}
}

func (p *parser) importStatement() {
	for more := true; more; more = p.accept(",") {
		module := p.dottedName()
		first, _, _ := strings.Cut(module, ".")
		p.alias(first)
		p.record(Import{Module: module})
	}
}

func (p *parser) fromStatement() {
	var from Import
	for p.accept(".") || p.accept("...") {
		from.Level += len(p.peek(-1).text)
	}
	if from.Level == 0 || !p.at("import") {
		from.Module = p.dottedName()
	}
	p.expect("import")
	if p.accept("*") {
		if !p.scope.isModule() {
			p.misplace("import * only allowed at module level")
		}
		p.module.Open = true
	} else {
		from.Names = p.importedNames()
	}
	if from.Module == "__future__" && slices.Contains(from.Names, "barry_as_FLUFL") {
		panic(noVerdict{}) // It changes the grammar.
	}
	p.record(from)
}

func (p *parser) importedNames() []string {
	var names []string
	parenthesized := p.accept("(")
	for more := true; more; more = p.accept(",") && (!parenthesized || !p.at(")")) {
		names = append(names, p.identifier())
		p.alias(names[len(names)-1])
	}
	if parenthesized {
		p.closeList(")")
	}
	return names
}

// alias reads "as name". Without it, an import binds the given name.
func (p *parser) alias(otherwise string) {
	if p.accept("as") {
		p.variable()
	} else if p.scope.isModule() {
		p.module.Mentions[otherwise]++
	}
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier()}
	for p.accept(".") {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

func (p *parser) record(i Import) {
	if p.nested == 0 {
		p.module.Imports = append(p.module.Imports, i)
	}
}
