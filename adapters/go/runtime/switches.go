// Package runtime is what woven Go code calls. Each woven package gets this file under its own name, so no import
// or go.mod changes. It therefore keeps to the oldest Go, and starts every name with "polymut".
package runtime

import (
	polymutReflect "reflect"
	polymutStrconv "strconv"
	polymutStrings "strings"
	polymutSyscall "syscall"
	polymutUnsafe "unsafe"
)

// As in adapters/board/layout.rs.
const (
	polymutTicks        = 0
	polymutLimit        = 1
	polymutLooped       = 2
	polymutSamples      = 3
	polymutSites        = 4
	polymutTicksPerTurn = 16
	polymutInherited    = 211

	polymutRow          = 3
	polymutMostSamples  = 64
	polymutCellsPerSite = polymutRow * (polymutMostSamples + 4)

	polymutKindBits = 2
	polymutKind     = 1<<polymutKindBits - 1
	polymutOpaque   = 0
	polymutWhole    = 1
	polymutBool     = 2
	polymutFloat    = 3
)

// Goroutines can lose a count or spoil a sample, and no more. Locks would hide the races that tests look for.
var polymutCells, polymutTrail = polymutOpen()

func polymutOpen() (cells []uint64, trail string) {
	on, isChosen := polymutSyscall.Getenv("POLYMUT_ON")
	if !isChosen {
		return polymutMap(), ""
	}
	count, _ := polymutSyscall.Getenv("POLYMUT_SITES")
	cells = make([]uint64, polymutSites+2*polymutNumber(count))
	cells[polymutLimit] = 1<<64 - 1
	if parts := polymutStrings.Split(on, ":"); len(parts) == 2 && polymutNumber(parts[0]) < polymutNumber(count) {
		cells[polymutSites+2*polymutNumber(parts[0])] = polymutNumber(parts[1])
	}
	trail, _ = polymutSyscall.Getenv("POLYMUT_TRAIL")
	return cells, trail
}

func polymutNumber(text string) uint64 {
	number, _ := polymutStrconv.ParseUint(text, 10, 32)
	return number
}

func polymutMap() []uint64 {
	file := polymutInherited
	if path, isSet := polymutSyscall.Getenv("POLYMUT_SWITCHES"); isSet {
		file, _ = polymutSyscall.Open(path, polymutSyscall.O_RDWR|polymutSyscall.O_CLOEXEC, 0)
		defer polymutSyscall.Close(file)
	}
	var status polymutSyscall.Stat_t
	if polymutSyscall.Fstat(file, &status) != nil {
		return nil
	}
	const access = polymutSyscall.PROT_READ | polymutSyscall.PROT_WRITE
	mapped, err := polymutSyscall.Mmap(file, 0, int(status.Size), access, polymutSyscall.MAP_SHARED)
	if err != nil {
		return nil
	}
	length := len(mapped) / 8
	return (*[1<<28 - 1]uint64)(polymutUnsafe.Pointer(&mapped[0]))[:length:length]
}

// polymutAt notes a visit to a site, and returns the arm to run.
//
//go:norace
//go:noinline
func polymutAt(site int) uint64 {
	arm := polymutSites + 2*site
	if arm+1 >= len(polymutCells) {
		return 0
	}
	if polymutCells[arm+1] == 0 && polymutTrail != "" {
		polymutLeaveTrail(site)
	}
	polymutCells[arm+1]++
	if polymutCells[arm] != 0 {
		polymutTurn()
	}
	return polymutCells[arm]
}

// polymutOn returns the arm of a site whose visit has been noted, and is not the original.
//
//go:norace
//go:noinline
func polymutOn(site int) uint64 {
	if arm := polymutSites + 2*site; arm < len(polymutCells) {
		return polymutCells[arm]
	}
	return 0
}

func polymutLeaveTrail(site int) {
	const mode = polymutSyscall.O_WRONLY | polymutSyscall.O_APPEND | polymutSyscall.O_CREAT | polymutSyscall.O_CLOEXEC
	if file, err := polymutSyscall.Open(polymutTrail, mode, 0600); err == nil {
		defer polymutSyscall.Close(file)
		_, _ = polymutSyscall.Write(file, []byte(polymutStrconv.Itoa(site)+"\n"))
	}
}

// polymutTurn counts one pass through a loop. After too many it ends the process, which no recover can stop.
//
//go:norace
//go:noinline
func polymutTurn() {
	if polymutCells == nil {
		return
	}
	polymutCells[polymutTicks] += polymutTicksPerTurn
	if polymutCells[polymutTicks] > polymutCells[polymutLimit] {
		polymutCells[polymutLooped] = 1
		polymutSyscall.Exit(101)
	}
}

// polymutSee notes an operand in slot 0 or 1, or their result in slot 2.
//
//go:norace
//go:noinline
func polymutSee(site, slot int, value interface{}) interface{} {
	if polymutCells == nil || polymutCells[polymutSamples] == 0 {
		return value
	}
	rows := polymutCells[int(polymutCells[polymutSamples])+site*polymutCellsPerSite:][:polymutCellsPerSite]
	if slot < 2 {
		rows[slot] = polymutCell(value)
		return value
	}
	left, right, result, count := rows[0], rows[1], polymutCell(value), int(rows[2])
	told := rows[polymutRow : polymutRow*(count+1)]
	if count >= polymutMostSamples && !polymutHolds(told, left, right, result) {
		left, right = polymutOpaque, polymutOpaque
		if result&polymutKind != polymutBool {
			result = polymutOpaque
		}
	}
	if next := polymutRow * (count + 1); next < len(rows) && !polymutHolds(told, left, right, result) {
		rows[next], rows[next+1], rows[next+2] = left, right, result
		count++
	}
	rows[0], rows[1], rows[2] = polymutOpaque, polymutOpaque, uint64(count)
	return value
}

//go:norace
func polymutHolds(rows []uint64, left, right, result uint64) bool {
	for ; len(rows) > 0; rows = rows[polymutRow:] {
		if rows[0] == left && rows[1] == right && rows[2] == result {
			return true
		}
	}
	return false
}

func polymutCell(boxed interface{}) uint64 {
	const exact = 1 << 53
	switch value := polymutReflect.ValueOf(boxed); {
	case value.Kind() == polymutReflect.Bool && value.Bool():
		return 1<<polymutKindBits | polymutBool
	case value.Kind() == polymutReflect.Bool:
		return polymutBool
	case value.CanInt() && -exact < value.Int() && value.Int() < exact:
		return uint64(value.Int())<<polymutKindBits | polymutWhole
	case value.CanUint() && value.Uint() < exact:
		return value.Uint()<<polymutKindBits | polymutWhole
	case value.CanFloat() && value.Float()*0 == 0:
		finite := value.Float()
		return *(*uint64)(polymutUnsafe.Pointer(&finite)) | polymutFloat
	}
	return polymutOpaque
}
