package syntax

func (p *parser) decorated() {
	for p.accept("@") {
		p.namedExpression()
		p.endOfLine()
	}
	if p.at("class") {
		p.class()
	} else {
		p.function(true)
	}
}

func (p *parser) function(decorated bool) {
	async := p.accept("async")
	line := p.line()
	p.expect("def")
	word := p.variable()
	p.typeParameters()
	p.expect("(")
	required := p.parameters(")")
	if p.accept("->") {
		p.annotation(p.expression)
	}
	if p.nested == 0 {
		p.module.Functions = append(p.module.Functions, Function{Name: word, Line: line, NeedsArguments: required && !decorated})
	}
	p.within(scope{function: true, async: async}, p.block)
}

func (p *parser) class() {
	p.expect("class")
	p.variable()
	p.typeParameters()
	if p.accept("(") {
		p.arguments()
	}
	p.within(scope{class: true}, p.block)
}

// annotation may never be compiled, so only the grammar applies to it.
func (p *parser) annotation(rule func() expr) {
	misplaced, awaits := len(p.misplaced), len(p.awaits)
	rule()
	p.misplaced, p.awaits = p.misplaced[:misplaced], p.awaits[:awaits]
}

func (p *parser) starredExpression() expr { return p.starredOr(p.expression) }

func (p *parser) typeParameters() {
	if !p.accept("[") {
		return
	}
	if p.at("]") {
		p.unexpected("a type parameter")
	}
	p.commaList("]", func() {
		variadic := p.accept("*") || p.accept("**")
		p.identifier()
		if !variadic && p.accept(":") {
			p.expression()
		}
		if p.accept("=") {
			p.starredExpression()
		}
	})
	p.closeList("]")
}

// signature is what the parameters read so far allow to follow.
type signature struct {
	annotated bool
	names     map[string]bool
	// slash, star and doubleStar say which markers were seen.
	slash, star, doubleStar bool
	// bareStar is set while a * waits for the named parameter that must follow.
	bareStar            bool
	defaulted, required bool
}

// parameters reads those of a def up to ")", or of a lambda up to ":". It reports whether any is required.
func (p *parser) parameters(closing string) bool {
	s := signature{annotated: closing == ")", names: map[string]bool{}}
	p.commaList(closing, func() { p.parameter(&s) })
	if s.bareStar {
		p.fail("named arguments must follow bare *")
	}
	p.closeList(closing)
	return s.required
}

func (p *parser) parameter(s *signature) {
	switch {
	case s.doubleStar:
		p.fail("arguments cannot follow var-keyword argument")
	case p.accept("/"):
		if s.slash || s.star || len(s.names) == 0 {
			p.fail("/ may appear once, after a parameter and before *")
		}
		s.slash = true
	case p.accept("**"):
		s.doubleStar = true
		p.parameterName(s, p.expression)
	case p.accept("*"):
		if s.star {
			p.fail("* argument may appear only once")
		}
		s.star, s.bareStar = true, !p.is(name)
		if !s.bareStar {
			p.parameterName(s, p.starredExpression)
		}
	default:
		s.bareStar = false
		p.parameterName(s, p.expression)
		if p.accept("=") {
			p.expression()
			s.defaulted = true
			return
		}
		if s.defaulted && !s.star {
			p.fail("parameter without a default follows parameter with a default")
		}
		s.required = true
	}
}

func (p *parser) parameterName(s *signature, annotationRule func() expr) {
	word := p.identifier()
	if s.names[word] {
		p.misplace("duplicate argument '%.40s' in function definition", word)
	}
	s.names[word] = true
	if s.annotated && p.accept(":") {
		p.annotation(annotationRule)
	}
}
