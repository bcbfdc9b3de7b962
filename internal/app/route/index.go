package route

// indexDepth is how many segments of a path are indexed. Paths that share that many are all compared with each other.
const indexDepth = 4

// IndexKeys returns the keys under which a route with this path is indexed.
func IndexKeys(path string) []string {
	parents, prefix := fixedPrefixes(path)
	keys := []string{"at " + prefix}
	for _, shorter := range parents {
		keys = append(keys, "below "+shorter)
	}
	return keys
}

// SamePathKey returns an index key that finds all routes with this very path.
func SamePathKey(path string) string {
	_, prefix := fixedPrefixes(path)
	return "at " + prefix
}

// OverlapKeys returns the keys of all routes that could overlap a path. No route is under two of them.
func OverlapKeys(path string) []string {
	parents, prefix := fixedPrefixes(path)
	keys := []string{"at " + prefix, "below " + prefix}
	for _, shorter := range parents {
		keys = append(keys, "at "+shorter)
	}
	return keys
}

// fixedPrefixes returns the leading segments of a path that have no parameter, and each shorter prefix of
// them. Two routes can overlap only if the prefix of one starts that of the other.
func fixedPrefixes(path string) (parents []string, prefix string) {
	for _, part := range segments(path) {
		if part == "" || part.hasParameter() || len(parents) == indexDepth {
			break
		}
		parents, prefix = append(parents, prefix), prefix+"/"+string(part)
	}
	return parents, prefix
}
