package syntax

func (p *parser) statement() {
	switch p.peek(0).text {
	case "@":
		p.decorated()
	case "def":
		p.function(false)
	case "class":
		p.class()
	case "if":
		p.ifStatement()
	case "while":
		p.pos++
		p.namedExpression()
		p.loopBody()
	case "for":
		p.forStatement()
	case "try":
		p.tryStatement()
	case "with":
		p.withStatement()
	case "async":
		p.asyncStatement()
	default:
		if p.at("match") && p.lineEndsInColon() {
			p.matchStatement()
		} else {
			p.simpleStatements()
		}
	}
}

// block reads a colon and the statements under it.
func (p *parser) block() {
	p.expect(":")
	p.nested++
	if p.is(newline) {
		p.indented(p.statement)
	} else {
		p.simpleStatements()
	}
	p.nested--
}

func (p *parser) indented(item func()) {
	header := p.line()
	p.endOfLine()
	if !p.acceptKind(indent) {
		p.fail("expected an indented block after line %d", header)
	}
	for !p.acceptKind(dedent) {
		item()
	}
}

func (p *parser) endOfLine() {
	if !p.acceptKind(newline) {
		p.unexpected("the end of the line")
	}
}

func (p *parser) optionalBlock(keyword string) bool {
	found := p.accept(keyword)
	if found {
		p.block()
	}
	return found
}

func (p *parser) ifStatement() {
	for more := p.accept("if"); more; more = p.accept("elif") {
		p.namedExpression()
		p.block()
	}
	p.optionalBlock("else")
}

func (p *parser) forStatement() {
	p.forTarget()
	p.tupleOf(p.expression)
	p.loopBody()
}

func (p *parser) loopBody() {
	inner := p.scope
	inner.loop = true
	p.within(inner, p.block)
	p.optionalBlock("else")
}

func (p *parser) asyncStatement() {
	if p.peek(1).text == "def" {
		p.function(false)
		return
	}
	p.needAsync("'async'")
	p.pos++
	switch {
	case p.at("for"):
		p.forStatement()
	case p.at("with"):
		p.withStatement()
	default:
		p.unexpected("'def', 'for' or 'with'")
	}
}

func (p *parser) tryStatement() {
	p.expect("try")
	p.block()
	var plain, grouped, catchAll bool
	for p.accept("except") {
		if catchAll {
			p.misplace("default 'except:' must be last")
		}
		group := p.accept("*")
		if plain, grouped = plain || !group, grouped || group; plain && grouped {
			p.fail("cannot have both 'except' and 'except*' on the same 'try'")
		}
		if catchAll = !group && p.at(":"); !catchAll {
			p.exceptionType()
		}
		p.block()
	}
	handled := plain || grouped
	if handled {
		p.optionalBlock("else")
	}
	if !p.optionalBlock("finally") && !handled {
		p.fail("expected 'except' or 'finally' block")
	}
}

func (p *parser) exceptionType() {
	p.expression()
	if p.at(",") {
		p.fail("multiple exception types must be parenthesized")
	}
	if p.accept("as") {
		p.variable()
	}
}

func (p *parser) withStatement() {
	p.expect("with")
	if p.parenthesesHoldAs() {
		p.pos++
		p.commaList(")", p.withItem)
		p.closeList(")")
	} else {
		for more := true; more; more = p.accept(",") {
			p.withItem()
		}
	}
	p.block()
}

func (p *parser) withItem() {
	p.expression()
	if p.accept("as") {
		p.target(p.primary())
	}
}

// parenthesesHoldAs tells "with (a as b, c):" from a tuple. Without "as", both readings are valid.
func (p *parser) parenthesesHoldAs() bool {
	if !p.at("(") {
		return false
	}
	depth := 0
	for _, t := range p.tokens[p.pos:] {
		switch t.text {
		case "as":
			return true
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return false
			}
		}
	}
	return false
}

// lineEndsInColon tells a match statement from a use of the name match, since no simple statement ends so.
func (p *parser) lineEndsInColon() bool {
	for i := p.pos + 1; i < len(p.tokens); i++ {
		if p.tokens[i].kind == newline {
			return p.tokens[i-1].text == ":"
		}
	}
	return false
}
