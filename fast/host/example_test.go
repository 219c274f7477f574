package host_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/host"
)

func Example() {
	shader, err := hlsl.Reflect(nil, "../../corpus/host/renderer.hlsl", "-T", "ps_6_6")
	if err != nil {
		log.Fatal(err)
	}
	pdb, err := host.Open("../../corpus/host/renderer.pdb", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer pdb.Close()

	var c host.Checker
	c.Add(shader) // and any number of others
	report, err := c.Check(pdb)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Findings {
		fmt.Printf("%s\n  %s\n", d.Message, d.Fix)
	}
	fmt.Println(report.Coverage())
	// Output:
	// Particle.alive at offset 12 is a bool of 1 byte in the host, but of 4 in the shader
	//   declare it in the host as: uint32_t alive;
	// Weather.rainColor (the host's rain_color) is at offset 8 in the host, but at 16 in the shader
	//   insert before rain_color: float pad_rain_color[2];
	// 4 5
}
