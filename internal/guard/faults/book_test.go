package faults

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/output"
)

const secret = "correct-horse-battery"

func newBook(stderr io.Writer) *Book {
	log := &output.Log{Stderr: stderr}
	log.Hide([][]byte{[]byte(secret)})
	return NewBook(log)
}

func faultAt(line int, call uint64) Fault {
	return Fault{ErrorKind: guard.ErrorKind{Type: "KeyError", File: "main.py", Line: line}, Call: Call{Number: call}}
}

func counts(b *Book) map[string]int64 {
	all := map[string]int64{}
	for _, group := range b.Groups() {
		all[group.Type+at(group.ErrorKind)] = group.Count
	}
	return all
}

func TestAFloodOfKindsKeepsTheCommonAndAdmitsTheNew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, b := NewWithT(t), newBook(io.Discard)
		add := func(line, times int) {
			for range times {
				time.Sleep(time.Millisecond)
				b.Exception(faultAt(line, 0))
			}
		}
		for line := range guard.MaxErrorGroups {
			add(line+1, 50-line)
		}
		for i := range 1000 {
			if add(1000+i, 1); i%5 == 0 {
				add(500, 1)
			}
		}
		g.Expect(counts(b)).To(And(HaveLen(guard.MaxErrorGroups), HaveKeyWithValue("KeyError at main.py:1", int64(50)),
			HaveKeyWithValue("KeyError at main.py:500", int64(200)), HaveKey("KeyError at main.py:1999")))

		time.Sleep(guard.ErrorLifetime)
		add(1, 1)
		g.Expect(counts(b)).To(Equal(map[string]int64{"KeyError at main.py:1": 1}))
		time.Sleep(guard.ErrorLifetime)
		g.Expect(b.Groups()).To(BeEmpty())
	})
}

func TestACallCountsOnceInAnyOrderOfReports(t *testing.T) {
	const placed = "Timeout at main.py:3"
	for events, want := range map[string]map[string]int64{
		"timeout":                      {"Timeout": 1},
		"timeout stopped stopped":      {placed: 1},
		"stopped timeout":              {placed: 1},
		"timeout wait stopped stopped": {placed: 1},
		"timeout exception crash":      {"Timeout": 1},
		"exception timeout stopped":    {"KeyError at main.py:3": 1},
		"exception exception crash":    {"KeyError at main.py:3": 1},
		"stopped":                      {},
	} {
		synctest.Test(t, func(t *testing.T) {
			b, fault := newBook(io.Discard), faultAt(3, 1)
			for event := range strings.FieldsSeq(events) {
				map[string]func(){
					"timeout":   func() { b.Timeout(fault.Call, time.Second) },
					"stopped":   func() { b.Stopped(fault, time.Second) },
					"exception": func() { b.Exception(fault) },
					"crash":     func() { b.Crash(Fault{ErrorKind: guard.ErrorKind{Type: guard.Exit}, Call: fault.Call}) },
					"wait":      func() { time.Sleep(time.Second) },
				}[event]()
			}
			NewWithT(t).Expect(counts(b)).To(Equal(want), events)
			time.Sleep(time.Second)
			synctest.Wait()
			NewWithT(t).Expect(b.stops).To(BeEmpty(), events)
		})
	}
}

func TestNoCutLeavesAPartOfASecret(t *testing.T) {
	for _, limit := range []int{MaxRequestID, guard.MaxErrorFile, maxLoggedPath, guard.MaxErrorMessage, guard.MaxTraceback / 2} {
		for _, text := range []string{
			strings.Repeat("ü", limit/2-5) + secret + strings.Repeat("\xffü", 5000) + "the end",
			"correct-hor" + output.CutMark + "rse-battery and the end",
		} {
			var log bytes.Buffer
			g, b := NewWithT(t), newBook(&log)
			b.Exception(Fault{guard.ErrorKind{Type: text, File: text}, text, text + " is the end", Call{1, text, text, text}})
			group := b.Groups()[0]
			all := fmt.Sprint(group, log.String())
			g.Expect(all).NotTo(MatchRegexp("corr|ttery"))
			g.Expect(utf8.ValidString(all)).To(BeTrue())
			g.Expect(group.Traceback).To(HaveSuffix("the end"))
			g.Expect(len(group.Traceback)).To(BeNumerically("<=", guard.MaxTraceback))
		}
	}
}

func TestNoTextOfACallStartsALineOfTheLog(t *testing.T) {
	const forged = "\nfunctionapp: forged\r\x1b[2K"
	var log bytes.Buffer
	call := ParseTag(Call{7, "GET", "/a", `x") y`}.Tag())
	newBook(&log).Exception(Fault{guard.ErrorKind{Type: "E" + forged}, forged, "trace" + forged, call})
	NewWithT(t).Expect(strings.Split(log.String(), "\n")).To(HaveExactElements(
		`functionapp: the function failed with E\nfunctionapp: forged\r\x1b[2K (request "x\") y", GET "/a")`, "  trace", `  functionapp: forged\r\x1b[2K`, ""))
}

// BenchmarkAFloodOfErrors reports the heap that is kept, which must not depend on the number of errors.
func BenchmarkAFloodOfErrors(b *testing.B) {
	frames := strings.Repeat("  File \"/userfunc/deployarchive/main.py\", line 12, in main\n    return orders[name]\n", 20)
	for name, kinds := range map[string]int{"messages": 1, "kinds": 1 << 30} {
		b.Run(name, func(b *testing.B) {
			book, before, calls := newBook(io.Discard), liveHeap(), 0
			b.ReportAllocs()
			for b.Loop() {
				calls++
				fault := faultAt(calls%kinds, uint64(calls))
				fault.Message = fmt.Sprint("no order ", calls)
				fault.Traceback = frames + fault.Message
				book.Exception(fault)
			}
			b.ReportMetric((liveHeap()-before)/1024, "KiB-kept")
			runtime.KeepAlive(book)
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
