import torch

weight = torch.nn.Parameter(torch.ones(3))
with torch.no_grad():
    copies = [weight.to(torch.float64), weight.to("cpu", torch.float64), weight.to(torch.zeros(1).double())]
    copies += [weight.to(dtype=torch.float16), weight.double(), weight.type_as(copies[0])]
    same = [weight.to("cpu"), weight.to(torch.float32), weight.cpu()]
flags = [each.requires_grad for each in (*copies, *same, weight.to(torch.float64))]

average = copies[0]
average.mul_(0.5)
(weight * average).sum().backward()
result = flags, [each is weight for each in same], average, weight.grad
