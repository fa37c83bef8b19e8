package study

import (
	"slices"
	"strings"
)

// Name is what the cell is called as an arm of its own; see [Source.Dropped].
func (c *Cell) Name() string { return cellName(c.Arm, c.Factors) }

func cellName(arm, factors string) string {
	return strings.TrimPrefix(Label(arm, factors), OnlyArm+", ")
}

// dropCells makes an arm of each cell that is not dropped, which leaves no factors.
func dropCells(arms []arm, combinations []combination, dropped []string) (kept []arm, _ []combination) {
	for _, levels := range combinations {
		for _, a := range arms {
			if a.name, a.levels = cellName(a.name, levels.labels.String()), levels.overrides; !slices.Contains(dropped, a.name) {
				kept = append(kept, a)
			}
		}
	}
	return kept, []combination{{labels: &node{shape: mapping}}}
}
