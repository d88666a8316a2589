package thumb

// Snapshot is as much of the active thumbs as some commands depend on.
type Snapshot struct {
	Times  map[Pair]Time // missing, or zero, for a pair without a thumb
	Sizes  map[UserID]int64
	Counts map[NoteID]int64
}

// NewSnapshot returns a snapshot without thumbs.
func NewSnapshot() Snapshot { return Snapshot{map[Pair]Time{}, map[UserID]int64{}, map[NoteID]int64{}} }

// Apply carries out a command, whose Time is set. The change counts only if the
// outcome says so. Redis follows the same rule in its own script.
func (s Snapshot) Apply(command Command) (Outcome, Change) {
	since := s.Times[command.Pair]
	active := since != 0
	change := Change{Thumb: command.Thumb, On: command.Wants(active), Author: command.Author, Origin: command.Origin}
	full := change.On && !active && s.Sizes[command.User] >= MaxFavourites
	spared := command.Action == Retract && command.Time != since
	if full || spared || change.On == active {
		return Outcome{State: State{active, s.Counts[command.Note]}, Full: full}, Change{}
	}
	if !change.On {
		change.Time = since
	}
	s.Record(change)
	return Outcome{State: State{change.On, s.Counts[command.Note]}, Changed: true, Removed: since}, change
}

// Record moves the snapshot on by one change.
func (s Snapshot) Record(change Change) {
	if change.On {
		s.Times[change.Pair] = change.Time
	} else {
		delete(s.Times, change.Pair)
	}
	s.Sizes[change.User] += change.Delta()
	s.Counts[change.Note] += change.Delta()
}

// Delta is what a change adds to its note's count and to the size of its user's history.
func (c Change) Delta() int64 {
	if c.On {
		return 1
	}
	return -1
}
