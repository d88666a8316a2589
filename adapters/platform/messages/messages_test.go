package messages

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/domain/fault"
)

func TestSay(t *testing.T) {
	for _, c := range []struct {
		err              error
		english, chinese string
	}{
		{fault.OutOfRange("current", 1, 1<<62), "current must be a whole number from 1 to 4611686018427387904", "current 必须是 1 到 4611686018427387904 之间的整数"},
		{fault.Down("100% a host's store", errors.New("refused")), "100% a host's store is not answering; try again in a moment", "100% a host's store 暂时不可用，请稍后再试"},
		{fault.Down(fault.Database, errors.New("refused")), "the database is not answering; try again in a moment", "数据库 暂时不可用，请稍后再试"},
		{fault.Newf(fault.Conflict, "account.taken", "that %s is taken", fault.Field("userAccount")), "that userAccount is taken", "该账号已被注册"},
		{fault.Newf(fault.Forbidden, "a host's key", "only %d photos", 1000), "only 1000 photos", "only 1000 photos"},
	} {
		m := fault.Of(c.err).Message
		assert.Equal(t, c.english, m.String())
		assert.Equal(t, c.english, API.Say(English, m))
		assert.Equal(t, c.chinese, API.Say(Chinese, m))
	}
}

func TestLanguageOf(t *testing.T) {
	for header, want := range map[string]Language{
		"": English, "fr": English, ";;": English, "en-GB,zh": English, "zh;q=0.5,en": English,
		"zh": Chinese, "zh-TW": Chinese, "fr,zh-CN;q=0.8,en;q=0.7": Chinese,
	} {
		assert.Equal(t, want, LanguageOf(&http.Request{Header: http.Header{"Accept-Language": {header}}}), header)
	}
}

func TestATranslatedTextCostsNoAllocation(t *testing.T) {
	ok, r := Translate(fault.Messagef("ok", "ok")), new(http.Request)
	assert.Equal(t, Text{English: "ok", Chinese: "成功"}, ok)
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = ok.In(LanguageOf(r)) }))
}
