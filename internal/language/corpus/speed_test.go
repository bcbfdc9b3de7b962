package corpus

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkCheck200KiB checks an app that is made of real files.
func BenchmarkCheck200KiB(b *testing.B) {
	for _, s := range subjects {
		b.Run(s.name, func(b *testing.B) {
			files, size := map[string][]byte{}, 0
			for i, each := range s.corpus(b, 500) {
				if size+len(each.content) <= 200<<10 {
					files[fmt.Sprint("lib/", i, each.extension)] = each.content
					size += len(each.content)
				}
			}
			b.SetBytes(int64(size))
			var timings []time.Duration
			for b.Loop() {
				start := time.Now()
				if err := s.check(files, "").Unfinished; err != nil {
					b.Fatal(err)
				}
				timings = append(timings, time.Since(start))
			}
			slices.Sort(timings)
			b.ReportMetric(timings[len(timings)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
