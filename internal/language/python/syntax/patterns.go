package syntax

func (p *parser) matchStatement() {
	p.expect("match")
	p.tupleOf(p.namedExpression)
	p.expect(":")
	p.indented(p.caseBlock)
}

func (p *parser) caseBlock() {
	p.expect("case")
	for more := true; more; more = p.accept(",") && !p.at(":") && !p.at("if") {
		p.sequenceItem()
	}
	if p.accept("if") {
		p.namedExpression()
	}
	p.block()
}

func (p *parser) sequenceItem() {
	if p.accept("*") {
		p.variable()
	} else {
		p.pattern()
	}
}

func (p *parser) pattern() {
	for more := true; more; more = p.accept("|") {
		p.closedPattern()
	}
	if p.accept("as") {
		p.variable()
	}
}

func (p *parser) closedPattern() {
	switch {
	case p.accept("("):
		p.commaList(")", p.sequenceItem)
		p.closeList(")")
	case p.accept("["):
		p.commaList("]", p.sequenceItem)
		p.closeList("]")
	case p.accept("{"):
		p.commaList("}", p.mappingItem)
		p.closeList("}")
	case p.is(name) && p.peek(1).text != "." && p.peek(1).text != "(":
		p.variable()
	case p.is(name):
		if p.dottedName(); p.accept("(") {
			p.classArguments()
		}
	default:
		p.literalPattern()
	}
}

func (p *parser) literalPattern() {
	if p.acceptStrings() || p.accept("None") || p.accept("True") || p.accept("False") {
		return
	}
	p.accept("-")
	if !p.acceptKind(number) {
		p.unexpected("a pattern")
	}
	if (p.accept("+") || p.accept("-")) && !p.acceptKind(number) {
		p.unexpected("an imaginary number")
	}
}

func (p *parser) mappingItem() {
	switch {
	case p.accept("**"):
		p.variable()
		return
	case p.is(name) && p.peek(1).text == ".":
		p.dottedName()
	default:
		p.literalPattern()
	}
	p.expect(":")
	p.pattern()
}

func (p *parser) classArguments() {
	keywords := false
	p.commaList(")", func() {
		if p.is(name) && p.peek(1).text == "=" {
			p.pos += 2
			keywords = true
		} else if keywords {
			p.fail("positional patterns follow keyword patterns")
		}
		p.pattern()
	})
	p.closeList(")")
}
