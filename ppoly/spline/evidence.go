package spline

// evidence is what the samples on one side of a point say about a smoothing spline's value f and slope s there. Their
// least cost, residuals and roughness together, is a constant plus
//
//	mass·(f − lever·s − level)² + stiffness·s² − 2·pull·s,
//
// with s measured away from those samples. The zero value stands for no samples.
//
// This is an information filter in factored form. Mass, lever and stiffness are only ever built from sums and products
// of positive numbers, so they keep their digits. The usual banded system loses all of them once the spline averages
// over some 10^4 samples, since its condition number is the fourth power of that count.
type evidence struct{ mass, lever, level, stiffness, pull float64 }

// with adds the cost weight·(f − y)².
func (e evidence) with(y, weight float64) evidence {
	mass := e.mass + weight
	share := weight / mass
	torque := e.mass * share * e.lever
	return evidence{mass, e.lever * (e.mass / mass), e.level + share*(y-e.level), e.stiffness + torque*e.lever, e.pull + torque*(y-e.level)}
}

// across moves the point on by width, along a spline whose roughness costs 1/slack.
func (e evidence) across(width, slack float64) evidence {
	give, arm := width*slack, e.lever+width/2
	kept := 1 / (1 + e.stiffness*give)
	return evidence{
		mass:      e.mass / (1 + e.mass*give*(width*width*(1.0/12)+arm*arm*kept)),
		lever:     width/2 + arm*kept,
		level:     e.level + arm*give*kept*e.pull,
		stiffness: e.stiffness * kept,
		pull:      e.pull * kept,
	}
}

// moment returns λ·f″ at the point, given the spline's value and slope there: half the cost's derivative in s.
func (e evidence) moment(f, s float64) float64 {
	return e.stiffness*s - e.pull - e.mass*e.lever*(f-e.lever*s-e.level)
}

// meet returns the value and slope of least cost under the evidence from both sides, and the variance of that value.
func meet(left, right evidence) (f, s, variance float64) {
	perMass := 1 / (left.mass + right.mass)
	leftShare, rightShare := left.mass*perMass, right.mass*perMass
	reach := left.lever + right.lever
	torque := left.mass * rightShare * reach
	perStiffness := 1 / (left.stiffness + right.stiffness + torque*reach)
	s = (left.pull - right.pull + torque*(right.level-left.level)) * perStiffness
	lever := leftShare*left.lever - rightShare*right.lever
	return leftShare*left.level + rightShare*right.level + lever*s, s, perMass + lever*lever*perStiffness
}
