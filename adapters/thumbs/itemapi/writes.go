package itemapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/domain/fault"
)

type changeBody struct {
	Kind     string `json:"kind"`
	ItemID   string `json:"itemId"`
	UserID   string `json:"userId"`
	HasThumb *bool  `json:"hasThumb"`
}

func (b changeBody) change() (items.Change, error) {
	if b.HasThumb == nil {
		return items.Change{}, fault.Missing("hasThumb")
	}
	return items.Change{Kind: b.Kind, Item: b.ItemID, User: b.UserID, On: *b.HasThumb}, nil
}

type resultView struct {
	HasThumb bool `json:"hasThumb"`
	Changed  bool `json:"changed"`
}

type countedView struct {
	resultView
	ThumbNum int64 `json:"thumbNum"`
}

func (a api) set(r *httpapi.Request) (countedView, error) {
	body, err := bind[changeBody](r)
	if err != nil {
		return countedView{}, err
	}
	change, err := body.change()
	if err != nil {
		return countedView{}, err
	}
	result, err := a.items.Set(r, change.Pair, change.On)
	return countedView{resultView{result.On, result.Changed}, result.Count}, err
}

func (a api) setAll(r *httpapi.Request) ([]resultView, error) {
	body, err := bind[struct {
		Thumbs []changeBody `json:"thumbs"`
	}](r)
	if err != nil {
		return nil, err
	}
	if body.Thumbs == nil {
		return nil, fault.Missing("thumbs")
	}
	changes := make([]items.Change, len(body.Thumbs))
	for i, one := range body.Thumbs {
		if changes[i], err = one.change(); err != nil {
			return nil, items.At(i, err)
		}
	}
	results, err := a.items.SetAll(r, changes)
	views := make([]resultView, len(results))
	for i, result := range results {
		views[i] = resultView{result.On, result.Changed}
	}
	return views, err
}

func (a api) deleteItem(r *httpapi.Request) (bool, error) {
	body, err := bind[changeBody](r)
	if err != nil {
		return false, err
	}
	return true, a.items.DeleteItem(r, body.Kind, body.ItemID)
}

func (a api) deleteUser(r *httpapi.Request) (bool, error) {
	body, err := bind[changeBody](r)
	if err != nil {
		return false, err
	}
	return true, a.items.DeleteUser(r, body.UserID)
}
