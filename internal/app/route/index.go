package route

// indexDepth bounds a path's keys. Paths that agree in this many segments are all compared.
const indexDepth = 4

// IndexKeys returns the keys under which a route of this path is kept.
func IndexKeys(path string) []string {
	above, lead := leadOf(path)
	keys := []string{"at " + lead}
	for _, shorter := range above {
		keys = append(keys, "below "+shorter)
	}
	return keys
}

// TwinKey returns a key under which all routes of this very path are kept.
func TwinKey(path string) string {
	_, lead := leadOf(path)
	return "at " + lead
}

// RivalKeys returns the keys of all routes that could overlap a path. No route is under two of them.
func RivalKeys(path string) []string {
	above, lead := leadOf(path)
	keys := []string{"at " + lead, "below " + lead}
	for _, shorter := range above {
		keys = append(keys, "at "+shorter)
	}
	return keys
}

// leadOf returns the fixed segments that start a path, and each shorter run of them.
// Two routes can overlap only if the lead of one starts the lead of the other.
func leadOf(path string) (above []string, lead string) {
	for _, part := range segments(path) {
		if part == "" || part.variable() || len(above) == indexDepth {
			break
		}
		above, lead = append(above, lead), lead+"/"+string(part)
	}
	return above, lead
}
