package analysis

import "math"

// harms are the hypotheses that evidence bets on: how many times higher the candidate's
// odds of a bad call are than they should be. The gravest gets most of the stake, since
// there each call that a verdict takes does most damage.
var harms = [...]struct{ oddsRatio, share float64 }{
	{1.06, 0.05}, {1.15, 0.05}, {1.35, 0.05}, {2, 0.05}, {4, 0.1}, {16, 0.1}, {100, 0.1}, {2000, 0.5},
}

// mostWealth lies far above any threshold. It keeps a bet finite, and able to lose again.
const mostWealth = 1e12

// evidence is the wealth of a gambler who starts with 1 and bets that the
// candidate is worse. If it is not, no bet is favourable, so by Ville's
// inequality the wealth ever reaches 1/risk with a chance of at most risk,
// however often it is looked at.
//
// Each round brings in part of the stake that was held back. Harm that begins
// late thus meets fresh money, and not the losses of the healthy hours.
type evidence struct {
	rounds int
	bets   [len(harms)]bet
}

// bet is the money on one of harms.
type bet struct {
	wealth float64
	// since holds the calls from the likeliest start of the harm on.
	since contrast
}

// contrast is the same count on both sides.
type contrast struct{ stable, candidate tally }

func (c contrast) plus(other contrast) contrast {
	return contrast{c.stable.plus(other.stable), c.candidate.plus(other.candidate)}
}

// stake is the money that a round brings in. The stakes of all rounds add up to 1,
// and shrink about as slowly as that allows.
func stake(round int) float64 {
	n := float64(round)
	return 1/math.Log2(n+1) - 1/math.Log2(n+2)
}

// play settles one round, in which payout gives the return on each harm.
func (e *evidence) play(calls contrast, payout func(harm float64) float64) {
	e.rounds++
	staked := stake(e.rounds)
	for i, harm := range harms {
		b, fresh := &e.bets[i], staked*harm.share
		if b.wealth < fresh {
			b.since = contrast{}
		}
		b.wealth = min((b.wealth+fresh)*payout(harm.oddsRatio), mostWealth)
		b.since = b.since.plus(calls)
	}
}

// compare bets on which side got the bad calls of one period. The router picks
// a side at random, so between equals they fall like draws from an urn, whatever
// the weight and however the rate moved. The candidate's odds may be allowance
// times stable's without counting against it.
func (e *evidence) compare(calls contrast, allowance float64) {
	both := calls.stable.plus(calls.candidate)
	if both.bad == 0 || both.bad == both.calls || calls.stable.calls == 0 || calls.candidate.calls == 0 {
		// Only one split is possible, so the stake is saved.
		for i := range e.bets {
			e.bets[i].since = e.bets[i].since.plus(calls)
		}
		return
	}
	fair := calls.logChance(allowance)
	e.play(calls, func(harm float64) float64 { return math.Exp(calls.logChance(harm*allowance) - fair) })
}

// exceed bets that the rate of bad calls among those seen is above limit. calls is kept for the grounds.
func (e *evidence) exceed(calls contrast, seen tally, limit float64) {
	if calls.candidate.calls == 0 {
		return
	}
	e.play(calls, func(harm float64) float64 {
		price := 1 + (harm-1)*min(limit, 1)
		if seen.calls <= fewCalls {
			return power(harm, seen.bad) / power(price, seen.calls)
		}
		return math.Exp(float64(seen.bad)*math.Log(harm) - float64(seen.calls)*math.Log(price))
	})
}

// fewCalls is how many a round may have for the gravest harm's power to stay finite.
const fewCalls = 64

// power is several times as quick as math.Pow, and most of a trial's work.
func power(base float64, exponent int64) float64 {
	result := 1.0
	for ; exponent > 0; exponent, base = exponent/2, base*base {
		if exponent%2 == 1 {
			result *= base
		}
	}
	return result
}

// beyond reports whether a healthy candidate would ever look this bad with a chance below risk.
func (e *evidence) beyond(risk float64) bool {
	var total float64
	for _, b := range e.bets {
		total += b.wealth
	}
	return total*risk >= 1
}

// grounds returns the calls behind the bet that has won most.
func (e *evidence) grounds() contrast {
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
func (c contrast) logChance(oddsRatio float64) float64 {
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
