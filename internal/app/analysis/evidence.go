package analysis

import "math"

// alternatives are the hypotheses that evidence bets on. Each says how many times higher the candidate's odds of a bad call
// are than they should be. The worst gets most of the stake, since a slow verdict costs most there.
var alternatives = [...]struct{ oddsRatio, share float64 }{
	{1.06, 0.05}, {1.15, 0.05}, {1.35, 0.05}, {2, 0.05}, {4, 0.1}, {16, 0.1}, {100, 0.1}, {2000, 0.5},
}

// maxWealth is far above any threshold. The cap keeps a bet finite, so that it can fall again.
const maxWealth = 1e12

// evidence is an e-process: the wealth of a gambler who starts with 1 and bets that the candidate is
// worse. If it is not worse, no bet is favourable. By Ville's inequality, the chance that the wealth
// ever reaches 1/risk is then at most risk, however often it is checked.
//
// The stake is paid in a little each round. A regression that begins late is then found
// quickly, even though the bets of the healthy hours were lost.
type evidence struct {
	rounds int
	bets   [len(alternatives)]bet
}

// bet is the wealth on one of alternatives.
type bet struct {
	wealth float64
	// since counts the calls since the regression most likely began.
	since tallyPair
}

// tallyPair holds the tallies of stable and the candidate.
type tallyPair struct{ stable, candidate tally }

func (c tallyPair) plus(other tallyPair) tallyPair {
	return tallyPair{c.stable.plus(other.stable), c.candidate.plus(other.candidate)}
}

// stake is the amount paid in at a round. The stakes of all rounds add up to 1, and shrink about as slowly as that allows.
func stake(round int) float64 {
	n := float64(round)
	return 1/math.Log2(n+1) - 1/math.Log2(n+2)
}

// settleRound updates the bets for one round. payout gives the return on each alternative.
func (e *evidence) settleRound(calls tallyPair, payout func(harm float64) float64) {
	e.rounds++
	staked := stake(e.rounds)
	for i, harm := range alternatives {
		b, fresh := &e.bets[i], staked*harm.share
		if b.wealth < fresh {
			b.since = tallyPair{}
		}
		b.wealth = min((b.wealth+fresh)*payout(harm.oddsRatio), maxWealth)
		b.since = b.since.plus(calls)
	}
}

// compare bets on which side got the bad calls of one period. The router picks a side at random, so if
// both are equally good the split is hypergeometric, whatever the weight and the error rate. The
// candidate's odds may be allowance times stable's without counting against it.
func (e *evidence) compare(calls tallyPair, allowance float64) {
	both := calls.stable.plus(calls.candidate)
	if both.bad == 0 || both.bad == both.calls || calls.stable.calls == 0 || calls.candidate.calls == 0 {
		// Only one split is possible, so the stake is saved.
		for i := range e.bets {
			e.bets[i].since = e.bets[i].since.plus(calls)
		}
		return
	}
	fair := calls.logChance(allowance)
	e.settleRound(calls, func(harm float64) float64 { return math.Exp(calls.logChance(harm*allowance) - fair) })
}

// compareWithLimit bets that the rate of bad calls in seen is above limit. calls is kept only for the message.
func (e *evidence) compareWithLimit(calls tallyPair, seen tally, limit float64) {
	if calls.candidate.calls == 0 {
		return
	}
	e.settleRound(calls, func(harm float64) float64 {
		price := 1 + (harm-1)*min(limit, 1)
		if seen.calls <= maxCallsForPower {
			return power(harm, seen.bad) / power(price, seen.calls)
		}
		return math.Exp(float64(seen.bad)*math.Log(harm) - float64(seen.calls)*math.Log(price))
	})
}

// maxCallsForPower is the most calls in a round for which power cannot overflow.
const maxCallsForPower = 64

// power is several times faster than math.Pow, which would take most of a trial's time.
func power(base float64, exponent int64) float64 {
	result := 1.0
	for ; exponent > 0; exponent, base = exponent/2, base*base {
		if exponent%2 == 1 {
			result *= base
		}
	}
	return result
}

// significant reports whether the chance that a healthy candidate ever looks this bad is below risk.
func (e *evidence) significant(risk float64) bool {
	var total float64
	for _, b := range e.bets {
		total += b.wealth
	}
	return total*risk >= 1
}

// supportingCalls returns the calls behind the bet that has won most.
func (e *evidence) supportingCalls() tallyPair {
	best := e.bets[0]
	for _, b := range e.bets {
		if b.wealth > best.wealth {
			best = b
		}
	}
	return best.since
}

// logChance is the chance of this split of the bad calls, given their number and the ratio of
// the two sides' odds (Fisher's noncentral hypergeometric law), up to a factor that is the same for all ratios.
func (c tallyPair) logChance(oddsRatio float64) float64 {
	bad := c.stable.bad + c.candidate.bad
	fewest, most := max(0, bad-c.stable.calls), min(bad, c.candidate.calls)
	// The terms are kept in units of exp(logUnit), so that they stay finite.
	term, total, logUnit := 1.0, 1.0, 0.0
	for x := fewest; x < most; x++ {
		more := float64(c.candidate.calls-x) * float64(bad-x)
		fewer := float64(x+1) * float64(c.stable.calls-bad+x+1)
		term *= oddsRatio * more / fewer
		if total += term; total > 1e100 {
			term, total, logUnit = term/total, 1, logUnit+math.Log(total)
		}
	}
	return float64(c.candidate.bad-fewest)*math.Log(oddsRatio) - logUnit - math.Log(total)
}
