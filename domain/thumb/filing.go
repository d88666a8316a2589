package thumb

// Filing puts one thumb in a folder, and counts only while that very thumb is active. So an
// unthumb takes a note out of its folders, an undo puts it back, and a new thumb starts unfiled.
type Filing struct {
	Thumb
	Folder FolderID
}

// InFolder returns what some changes do to a folder, or to Unfiled. It takes all the filings of their pairs.
func InFolder(folder FolderID, nets []NetChange, filings []Filing) (inside []NetChange) {
	filed := map[Thumb]bool{}
	for _, filing := range filings {
		if folder == Unfiled || filing.Folder == folder {
			filed[filing.Thumb] = true
		}
	}
	for _, net := range nets {
		for _, time := range []*Time{&net.Before, &net.After} {
			if filed[Thumb{net.Pair, *time}] == (folder == Unfiled) {
				*time = 0
			}
		}
		if net.Before != net.After {
			inside = append(inside, net)
		}
	}
	return inside
}

// Growth is how many active thumbs some changes add.
func Growth(nets []NetChange) (growth int) {
	for _, net := range nets {
		if net.Before != 0 {
			growth--
		}
		if net.After != 0 {
			growth++
		}
	}
	return growth
}
