package town

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/text/encoding/htmlindex"
)

// mostElements is how many nodes, ways and relations a map may have.
const mostElements = 8_000_000

var errTooLarge = fmt.Errorf("the map is too large, with over %d million nodes, ways and relations; %s", mostElements/1_000_000, cutOut)

const cutOut = "cut out your town first, as with `osmium extract --bbox`"

// largestElement bounds, in bytes of XML, one node, way or relation, and so how deep it can be nested.
const largestElement = 4 << 20

// mostUnpackedXML bounds, in bytes, what a .bz2 or .gz file unpacks to.
const mostUnpackedXML = 512 << 20

// An extract is what an OpenStreetMap file holds. Each list is in order of id, once tidied.
type extract struct {
	nodes           []node
	ways, relations []element
}

type node struct {
	id       int64
	lat, lon float64
	tags     tags
}

// An element is a way, which has nodes, or a relation, which has members.
type element struct {
	id      int64
	tags    tags
	nodes   []int64
	members []member
}

type member struct {
	Type string `xml:"type,attr"`
	Ref  int64  `xml:"ref,attr"`
	Role string `xml:"role,attr"`
}

// decode reads any form of map, whatever its file is called.
func decode(ctx context.Context, content []byte) (*extract, error) {
	text := bytes.TrimLeft(content, "\ufeff \t\r\n")
	starts := func(magic string) bool { return bytes.HasPrefix(content, []byte(magic)) }
	x := new(extract)
	var err error
	switch {
	case len(text) == 0:
		return nil, errors.New("the map is empty; download it again")
	case starts("BZh"):
		err = x.readPacked(ctx, bzip2.NewReader(bytes.NewReader(content)))
	case starts("\x1f\x8b"):
		unpacked, broken := gzip.NewReader(bytes.NewReader(content))
		if broken != nil {
			return nil, damaged(broken)
		}
		err = x.readPacked(ctx, unpacked)
	case starts("PK\x03\x04"):
		return nil, errors.New("the map is a zip file; unpack it and give the .osm or .osm.pbf file inside")
	case starts("\xff\xfe") || starts("\xfe\xff"):
		return nil, errors.New("the map is saved as UTF-16; save it as UTF-8")
	case text[0] == '<':
		err = x.readXML(ctx, bytes.NewReader(text))
	case starts("\x00\x00"):
		err = x.readPBF(ctx, content)
	default:
		return nil, errNotAMap
	}
	if err != nil {
		return nil, err
	}
	x.tidy()
	return x, nil
}

var errNotAMap = errors.New("this is not an OpenStreetMap file; give an .osm.pbf or .osm file, such as Export saves at openstreetmap.org")

func damaged(cause error) error {
	return fmt.Errorf("the map is truncated or corrupt (%w); download it again", cause)
}

// room reports why reading must stop, if it must.
func (x *extract) room(ctx context.Context) error {
	if len(x.nodes)+len(x.ways)+len(x.relations) > mostElements {
		return errTooLarge
	}
	return ctx.Err()
}

// tidy drops nodes that are nowhere, and the repeats that merged files have.
func (x *extract) tidy() {
	x.nodes = slices.DeleteFunc(x.nodes, func(n node) bool { return !(math.Abs(n.lat) <= 90 && math.Abs(n.lon) <= 180) })
	x.nodes = byID(x.nodes, func(n node) int64 { return n.id })
	x.ways = byID(x.ways, func(e element) int64 { return e.id })
	x.relations = byID(x.relations, func(e element) int64 { return e.id })
}

func byID[T any](list []T, id func(T) int64) []T {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(id(a), id(b)) })
	return slices.CompactFunc(list, func(a, b T) bool { return id(a) == id(b) })
}

// node returns where an id is in x.nodes.
func (x *extract) node(id int64) (int, bool) {
	return slices.BinarySearchFunc(x.nodes, id, func(n node, id int64) int { return cmp.Compare(n.id, id) })
}

// way returns a way, or an empty one if it was clipped off.
func (x *extract) way(id int64) element {
	if i, ok := slices.BinarySearchFunc(x.ways, id, func(e element, id int64) int { return cmp.Compare(e.id, id) }); ok {
		return x.ways[i]
	}
	return element{}
}

// An xmlElement is a node, a way or a relation.
type xmlElement struct {
	ID      int64    `xml:"id,attr"`
	Lat     *float64 `xml:"lat,attr"`
	Lon     *float64 `xml:"lon,attr"`
	Action  string   `xml:"action,attr"`
	Visible string   `xml:"visible,attr"`
	Nodes   []member `xml:"nd"`
	Members []member `xml:"member"`
	Tags    []struct {
		Key   string `xml:"k,attr"`
		Value string `xml:"v,attr"`
	} `xml:"tag"`
}

// readPacked reads XML as it is unpacked.
func (x *extract) readPacked(ctx context.Context, unpacked io.Reader) error {
	source := &io.LimitedReader{R: unpacked, N: mostUnpackedXML + 1}
	in := bufio.NewReader(source)
	if start, _ := in.Peek(2); string(start) == "\x00\x00" {
		return errors.New("the map is a PBF file that was compressed again; unpack it and give the .osm.pbf file inside")
	}
	err := x.readXML(ctx, in)
	if source.N == 0 {
		return fmt.Errorf("the map unpacks to over %d MiB; %s", mostUnpackedXML>>20, cutOut)
	}
	return err
}

func (x *extract) readXML(ctx context.Context, content io.Reader) error {
	source := &io.LimitedReader{R: content}
	d := xml.NewDecoder(source)
	broken := func(err error) error {
		if source.N == 0 {
			err = fmt.Errorf("an element is over the limit of %d MiB", largestElement>>20)
		}
		return damaged(err)
	}
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	for opened := false; ; {
		source.N = largestElement
		token, err := d.Token()
		if errors.Is(err, io.EOF) && opened && source.N > 0 {
			return nil
		} else if err != nil {
			return broken(err)
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		if !opened {
			if opened = start.Name.Local == "osm"; !opened {
				return errNotAMap
			}
			continue
		}
		var e xmlElement
		if err := d.DecodeElement(&e, &start); err != nil {
			line, _ := d.InputPos()
			return broken(fmt.Errorf("line %d: %w", line, err))
		}
		if start.Name.Local == "remark" {
			return errors.New("the map is truncated: its server left a <remark> in place of the rest; download a smaller area")
		}
		x.keep(start.Name.Local, e)
		if err := x.room(ctx); err != nil {
			return err
		}
	}
}

func (x *extract) keep(kind string, from xmlElement) {
	if from.Action == "delete" || from.Visible == "false" { // as editors save what was removed
		return
	}
	e := element{id: from.ID, members: from.Members}
	if from.Tags != nil {
		e.tags = tags{}
	}
	for _, t := range from.Tags {
		e.tags[t.Key] = t.Value
	}
	for _, n := range from.Nodes {
		e.nodes = append(e.nodes, n.Ref)
	}
	switch {
	case kind == "node" && from.Lat != nil && from.Lon != nil:
		x.nodes = append(x.nodes, node{e.id, *from.Lat, *from.Lon, e.tags})
	case kind == "way":
		x.ways = append(x.ways, e)
	case kind == "relation":
		x.relations = append(x.relations, e)
	}
}
