package toml

import "testing"

func TestOnlyCommasAndBracketsOutsideTextCrowdAFile(t *testing.T) {
	for text, want := range map[string]bool{
		`a = [1, 2, 3,]`: false, `a = [1, 2, 3, 4,]`: true, `a = [[[[]]]]`: true, `a = ['\', "\"", '''''', 4, 5]`: true,
		`a = """ "\""" ,,,, """`: false, "a = ',,,,' # [[[[\n": false,
	} {
		if isCrowded([]byte(text), 3) != want {
			t.Errorf("%s: crowded is not %v", text, want)
		}
	}
}
