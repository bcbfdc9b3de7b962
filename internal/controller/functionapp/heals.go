package functionapp

// healMemory is what is kept between passes of the objects that were put back.
type healMemory struct{}
