package sema

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
)

// An ItemKind says what an [Item] declares.
type ItemKind uint8

// The kinds of item.
const (
	ItemVariable ItemKind = iota
	ItemFunction
	ItemType
	ItemBuffer
	ItemNamespace
)

// An Item is a name that is declared outside structs and functions.
type Item struct {
	Kind        ItemKind
	Name        string   // qualified
	First, Last pp.Token // of the whole declaration
}

// Outline gives the declarations that could be parsed, in order.
func (u *Unit) Outline() []Item { return u.appendOutline(nil, u.file, "") }

func (u *Unit) appendOutline(list []Item, decls []*syntax.Decl, prefix string) []Item {
	for _, d := range decls {
		add := func(kind ItemKind, name pp.Symbol) {
			if name != 0 {
				list = append(list, Item{kind, prefix + u.text.Name(name), u.parser.Tokens[d.Start], u.parser.Tokens[max(d.End-1, d.Start)]})
			}
		}
		if t := d.Type; t != nil && t.Record != nil && t.Record.Defined && t.Record.Name != nil {
			add(ItemType, t.Record.Name.Sym)
		} else if t != nil && t.Enum != nil {
			add(ItemType, t.Enum.Name)
		}
		for i := range d.Declarators {
			add(itemKind(d, &d.Declarators[i]), d.Declarators[i].Name.Sym)
		}
		inner := ""
		if d.Kind == syntax.DeclNamespace {
			add(ItemNamespace, d.Name.Sym)
			for n := d.Name; n != nil; n = n.Qualifier {
				inner = u.text.Name(n.Sym) + "::" + inner
			}
			inner = prefix + inner
		}
		list = u.appendOutline(list, d.Members, inner[:min(len(inner), maxNameLength)])
	}
	return list
}

func itemKind(d *syntax.Decl, one *syntax.Declarator) ItemKind {
	switch {
	case d.Kind == syntax.DeclTypedef:
		return ItemType
	case d.Kind == syntax.DeclNamespaceAlias:
		return ItemNamespace
	case d.Kind != syntax.DeclPlain:
		return ItemBuffer
	case one.Func != nil:
		return ItemFunction
	}
	return ItemVariable
}
