package git

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// delta makes an object from parts of another and from new bytes, as gitformat-pack(5) describes.
// go-git's own code for this needs the base in memory, or reads it from its start for each step back.
type delta struct {
	instructions *bufio.Reader
	// size is that of the object that it makes.
	size int64
}

func readDelta(content io.Reader) (delta, error) {
	instructions := bufio.NewReader(content)
	_, baseErr := binary.ReadUvarint(instructions)
	size, err := binary.ReadUvarint(instructions)
	return delta{instructions, int64(min(size, math.MaxInt64))}, cmp.Or(baseErr, err)
}

func (d delta) apply(base io.ReaderAt, to io.Writer) error {
	buffer := make([]byte, max(1, min(d.size, 32<<10)))
	for left := d.size; ; {
		opcode, err := d.instructions.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		from, length := io.Reader(d.instructions), int64(opcode)
		if opcode&0x80 != 0 {
			offset, offsetErr := d.operand(opcode & 0x0f)
			size, sizeErr := d.operand(opcode >> 4 & 0x07)
			if err := cmp.Or(offsetErr, sizeErr); err != nil {
				return err
			}
			length = cmp.Or(size, 1<<16)
			from = io.NewSectionReader(base, offset, length)
		}
		if left -= length; length == 0 || left < 0 {
			return errDamaged
		}
		if copied, err := io.CopyBuffer(to, io.LimitReader(from, length), buffer); err != nil {
			return err
		} else if copied < length {
			return errDamaged
		}
	}
}

// operand reads a little-endian number, of which only the bytes that have a bit in present are stored.
func (d delta) operand(present byte) (number int64, _ error) {
	for i := range 4 {
		if present>>i&1 != 0 {
			digit, err := d.instructions.ReadByte()
			if err != nil {
				return 0, err
			}
			number |= int64(digit) << (8 * i)
		}
	}
	return number, nil
}
