package project

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

const gameProject = `<?xml version="1.0" encoding="utf-8"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
    <ProjectConfiguration Include="Debug|Win32" /><ProjectConfiguration Include="Debug|x64" /><ProjectConfiguration Include="Release|x64" />
  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
  <Import Project="$(UserRootDir)\user.props" Condition="exists('$(UserRootDir)\user.props')" />
  <Import Project="..\SHEETS\shaders.props" />
  <Choose>
    <When Condition="'$(Configuration)' == 'debug'"><PropertyGroup><Taps>1</Taps></PropertyGroup></When>
    <Otherwise><PropertyGroup><Taps>8</Taps></PropertyGroup></Otherwise>
  </Choose>
  <ItemGroup>
    <FxCompile Include="Shaders\*.hlsl" Exclude="Shaders\Sky.hlsl" />
    <FxCompile Include="shaders\sky.hlsl">
      <ShaderType>Pixel</ShaderType>
      <ShaderModel Condition="'$(Configuration)|$(Platform)'=='Release|x64'">5.1</ShaderModel>
      <EntryPointName>%(Filename)PS</EntryPointName>
      <PreprocessorDefinitions>LIST=a%3Bb;%(PreprocessorDefinitions)</PreprocessorDefinitions>
      <AdditionalOptions>/Zpr /I "$(ProjectDir)my inc" %(AdditionalOptions)</AdditionalOptions>
    </FxCompile>
    <FxCompile Remove="Shaders\Old.hlsl" />
    <FxCompile Update="Shaders\Blur.hlsl"><ExcludedFromBuild Condition="$(Taps) &gt; 4">true</ExcludedFromBuild></FxCompile>
  </ItemGroup>
</Project>`

func solution(project string) fstest.MapFS {
	return filesOf("Game/Game.vcxproj", project, "Game/Shaders/Blur.hlsl", "", "Game/Shaders/Sky.hlsl", "", "Game/Shaders/Old.hlsl", "",
		"All.sln", `Project = "Game", "Game\Game.vcxproj"`,
		"Directory.Build.props", `<Project><PropertyGroup><Model Condition="'$(Model)' == ''">6.2</Model></PropertyGroup></Project>`,
		"Sheets/Shaders.props", `<Project><ItemDefinitionGroup><FxCompile>
			<ShaderType>Compute</ShaderType><ShaderModel>$(Model)</ShaderModel>
			<PreprocessorDefinitions>TAPS=$(Taps);IN_%(Filename);%(PreprocessorDefinitions)</PreprocessorDefinitions>
			<AdditionalIncludeDirectories>$(MSBuildThisFileDirectory)inc;$(SolutionDir)common</AdditionalIncludeDirectories>
			<HeaderFileOutput>$(OutDir)%(Filename).h</HeaderFileOutput>
		</FxCompile></ItemDefinitionGroup></Project>`)
}

func TestVisualStudio(t *testing.T) {
	load := func(configuration string) []string {
		return describe(Load(solution(gameProject), "Game/Game.vcxproj", Options{Configuration: configuration}))
	}
	expect(t, load(""),
		"Blur: Game/Shaders/Blur.hlsl -I Sheets/inc -I common -T cs_6_2 -E main -DTAPS=1 -DIN_Blur",
		"Sky_SkyPS: Game/Shaders/Sky.hlsl -I Sheets/inc -I common -I Game/my inc -T ps_6_2 -E SkyPS -DLIST=a;b -DTAPS=1 -DIN_Sky /Zpr")
	expect(t, load("release"),
		"Sky_SkyPS: Game/Shaders/Sky.hlsl -I Sheets/inc -I common -HV 2016 -I Game/my inc -T ps_5_1 -E SkyPS -DLIST=a;b -DTAPS=8 -DIN_Sky /Zpr")
	expect(t, load("Profile"), `Game/Game.vcxproj: error: Game/Game.vcxproj has no configuration "Profile"`)
}

func TestConditions(t *testing.T) {
	const holds, fails, unknown = "a:", "lists no shader", "cannot evaluate"
	for condition, want := range map[string]string{
		`'$(Platform)'=='X64'`: holds,
		`'$(Unset)' != ''`:     fails,
		`!('$(Configuration)' == 'Release' Or false) AND 2 &gt;= 1.5`:     holds,
		`Exists('Shaders\blur.hlsl') and HasTrailingSlash($(ProjectDir))`: holds,
		`exists('nothing')`:                            fails,
		`$(Configuration.StartsWith('Deb'))`:           holds,
		`'$(Configuration.ToUpper())' == 'RELEASE'`:    fails,
		`'$(PlatformTarget)' == 'x64'`:                 unknown,
		`'$(VisualStudioVersion)' == '17.0'`:           unknown,
		`'$(VisualStudioVersion)' == '17.0' and false`: fails,
		`'$(VisualStudioVersion)' == '17.0' or true`:   holds,
		`'$([System.DateTime]::Now)' != ''`:            unknown,
		`'a' == `:                                      unknown,
		strings.Repeat("(", 10_000):                    unknown,
	} {
		text := fmt.Sprintf(`<Project><ItemGroup Condition="%s"><FxCompile Include="a.hlsl" ShaderType="Pixel" /></ItemGroup></Project>`, condition)
		if got := describe(Load(solution(text), "Game/Game.vcxproj", Options{})); !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("%.80s gives %.200q, want %q", condition, got, want)
		}
	}
}

func TestWhatCannotBeEvaluatedIsNamed(t *testing.T) {
	fsys := solution(`<Project>
<Import Project="$(SdkDir)\sdk.props" />
<Import Project="absent.props" />
<ItemGroup>
<FxCompile Include="a.hlsl" ShaderType="Pixel" ShaderModel="6.0" AdditionalIncludeDirectories="$(SdkDir)inc;own" />
<FxCompile Include="b.hlsl" ShaderType="Pixel" ShaderModel="$(Model)" />
<FxCompile Include="@(Generated)" />
<FxCompile Include="c.hlsl" />
</ItemGroup></Project>`)
	expect(t, describe(Load(fsys, "Game/Game.vcxproj", Options{})),
		"a: Game/a.hlsl -I Game/own -T ps_6_0 -E main",
		"Game/Game.vcxproj:6:1: error: cannot evaluate $(Model), on which it depends how a shader is compiled",
		"Game/Game.vcxproj:7:1: error: cannot evaluate @(Generated), on which it depends how a shader is compiled",
		`Game/Game.vcxproj:8:1: error: Game/c.hlsl has no ShaderType that dxabi knows, such as Pixel; it has ""`,
		"Game/Game.vcxproj:2:1: warning: cannot evaluate $(SdkDir), so this import is not read",
		"Game/Game.vcxproj:3:1: warning: there is no file Game/absent.props, so whatever it sets for shaders is missing",
		"Game/Game.vcxproj:5:1: warning: cannot evaluate $(SdkDir), so an include folder is left out")

	fsys["dxabi.toml"] = &fstest.MapFile{Data: []byte("version = 1\n[[import]]\nfile = 'Game/Game.vcxproj'\nproperties = { SdkDir = 'Sheets/', Model = 6.6 }")}
	expect(t, describe(Load(fsys, "dxabi.toml", Options{}))[:2], "a: Game/a.hlsl -I Sheets/inc -I Game/own -T ps_6_0 -E main", "b: Game/b.hlsl -T ps_6_6 -E main")
}

func TestProjectsAsWindowsReadsThem(t *testing.T) {
	fsys := solution(`<Project>
<ItemGroup><FxCompile Include="shaders\b*.HLSL" ShaderType="Pixel" ShaderModel="6.0">
<AdditionalOptions>/Fd "$(OutDir)%(Filename) 1.pdb" /Zpr -Fre$(IntDir)a.refl</AdditionalOptions></FxCompile>
<FxCompile Include="a.hlsl" ShaderType="Pixel" AdditionalOptions="$(Flags) /Fd $(OutDir)" /></ItemGroup>
<Target Name="More"><ItemGroup><FxCompile Include="late.hlsl" /></ItemGroup></Target>
</Project>`)
	expect(t, describe(Load(fsys, "Game/Game.vcxproj", Options{})),
		"Blur: Game/Shaders/Blur.hlsl -T ps_6_0 -E main /Zpr",
		"Game/Game.vcxproj:4:1: error: cannot evaluate $(Flags), on which it depends how a shader is compiled",
		"Game/Game.vcxproj:5:32: warning: this FxCompile is inside a Target, which dxabi does not run, so it is not read")
}

func TestAConditionOnAnUnsetPropertyIsNamed(t *testing.T) {
	fsys := solution(`<Project><PropertyGroup><Taps Condition="'$(Taps)' == ''">4</Taps></PropertyGroup>
<Import Project="$(Sdk)\a.props" Condition="Exists('$(Sdk)\a.props')" />
<ItemGroup Condition="'$(Tools)' == 'true'"><ClCompile Include="a.cpp" /></ItemGroup>
<ItemGroup><FxCompile Include="a.hlsl" ShaderType="Pixel" ShaderModel="6.0">
<PreprocessorDefinitions Condition="'$(Wide)' == 'true'">WIDE</PreprocessorDefinitions>
<ObjectFileOutput Condition="'$(Out)' == ''">a.cso</ObjectFileOutput></FxCompile></ItemGroup></Project>`)
	expect(t, describe(Load(fsys, "Game/Game.vcxproj", Options{})),
		"a: Game/a.hlsl -T ps_6_0 -E main",
		"Game/Game.vcxproj:2:1: warning: nothing sets $(Sdk), so this condition takes it as empty",
		"Game/Game.vcxproj:5:1: warning: nothing sets $(Wide), so this condition takes it as empty")

	fsys["dxabi.toml"] = &fstest.MapFile{Data: []byte("version = 1\n[[import]]\nfile = 'Game/Game.vcxproj'\nproperties = { Sdk = '', Wide = '' }")}
	expect(t, describe(Load(fsys, "dxabi.toml", Options{})), "a: Game/a.hlsl -T ps_6_0 -E main")
}

func TestAPropertyThatDoublesIsRefused(t *testing.T) {
	text := "<Project><PropertyGroup><A>x</A>" + strings.Repeat("<A>$(A)$(A)</A>", 100) +
		`</PropertyGroup><ItemGroup><FxCompile Include="a.hlsl" ShaderType="$(A)" /></ItemGroup></Project>`
	if got := describe(Load(solution(text), "Game/Game.vcxproj", Options{})); !strings.Contains(got[0], "past the limit") {
		t.Errorf("got %.200q", got)
	}
}

func FuzzVisualStudio(f *testing.F) {
	f.Add(gameProject)
	f.Add(`<Project><Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(ProjectDir)..'))" Condition="!Exists('a') or $(A.Contains('x'))" />
		<ItemGroup><FxCompile Include="**\*.hlsl" ShaderType="Pixel" ShaderModel="$(Model)" /></ItemGroup></Project>`)
	f.Fuzz(func(t *testing.T, text string) { holdsTogether(t, solution(text), "Game/Game.vcxproj") })
}
