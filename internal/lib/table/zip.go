package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/input"
)

var tableExtensions = strings.Fields(".csv .tsv .xlsx .json .jsonl .dta .sav .zsav .parquet")

// isArchive tells a zip file from a workbook, which is one too.
func isArchive(extension string, data []byte) bool {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	return extension == ".zip" ||
		err == nil && !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" }) && extension != ".xlsx"
}

// unpack returns the one table in a zip file, as survey platforms and archives hand them out, and its name there.
func (t *Table) unpack(data []byte) (*input.File, string, error) {
	failed := func(err error) error {
		return fmt.Errorf("%s: cannot read it as a zip file (%w); unpack it, and name the table", t.Name, err)
	}
	if _, err := unpackedSize(data); err != nil {
		return nil, "", failed(err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data))) // as it did for the size
	var found *zip.File
	var names []string
	for _, file := range archive.File {
		if name := path.Base(file.Name); slices.Contains(tableExtensions, extensionOf(name)) && !strings.HasPrefix(name, ".") {
			found, names = file, append(names, file.Name)
		}
	}
	if found == nil {
		return nil, "", failed(fmt.Errorf("it holds no file that ends in %s", strings.Join(tableExtensions, ", ")))
	} else if len(names) > 1 {
		return nil, "", failed(fmt.Errorf("it holds %d tables: %s", len(names), brief(strings.Join(names, ", "))))
	} else if err := t.need(int(found.UncompressedSize64)); err != nil {
		return nil, "", err
	}
	packed, err := found.Open()
	if err != nil {
		return nil, "", failed(err)
	}
	defer packed.Close()
	content := bytes.NewBuffer(make([]byte, 0, found.UncompressedSize64+bytes.MinRead))
	if _, err := io.Copy(content, packed); err != nil {
		return nil, "", failed(err)
	}
	return input.Of(content.Bytes()), found.Name, nil
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }
