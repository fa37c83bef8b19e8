package table

import (
	"bytes"
	"fmt"
)

const fromR = `in R, run: write.csv(x, "people.csv"), or to keep labels, haven::write_sav(x, "people.sav")`

// unsupported lists formats that users bring, by extension and by how a renamed file starts.
var unsupported = []struct{ extension, start, format, remedy string }{
	{".por", "", "SPSS portable", "in SPSS or PSPP, save it as .sav"},
	{".sas7bdat", "", "SAS", "export it as CSV"},
	{".rds", "", "R", fromR},
	{".rda", "", "R", fromR},
	{".rdata", "", "R", fromR},
	{".xls", "\xd0\xcf\x11\xe0", "Older or password-protected Excel", "save it as .xlsx without a password, or as CSV"},
	{".ods", "", "OpenDocument", "save it as .xlsx or CSV"},
	{".numbers", "", "Numbers", "export it as .xlsx or CSV"},
	{".gz", "\x1f\x8b", "Packed", "unpack it first"},
}

// refuseUnsupported says how to convert a file in a format that is not read.
func refuseUnsupported(name, extension string, data []byte) error {
	for _, f := range unsupported {
		if extension == f.extension || f.start != "" && bytes.HasPrefix(data, []byte(f.start)) {
			return fmt.Errorf("%s: %s files cannot be read; %s", name, f.format, f.remedy)
		}
	}
	return nil
}
